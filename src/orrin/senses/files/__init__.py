"""Watched folders and files."""

COMMANDS = {
    "watch": "Watch folders or files, and list what is watched.",
}
