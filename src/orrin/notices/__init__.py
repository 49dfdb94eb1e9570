"""What is done about an event: it is told, held back or only remembered."""

COMMANDS = {
    "notices": "List the notices, oldest first.",
    "rate": "Say whether a notice was worth an interruption.",
}
