"""The real loop in a simulated world."""

COMMANDS = {
    "simulate": "Run the real loop for weeks in a simulated world, and report.",
}
