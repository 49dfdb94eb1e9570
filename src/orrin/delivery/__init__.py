"""Takes notices to the desktop and to other services."""

COMMANDS = {
    "channels": "Choose where notices go.",
}
