"""The machine that Orrin runs on."""
