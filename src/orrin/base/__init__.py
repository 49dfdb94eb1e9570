"""What every feature builds on: the store, settings, the clock and text."""
