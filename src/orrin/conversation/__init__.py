"""Takes a message for what it is, and replies."""

COMMANDS = {
    "say": "Tell Orrin something, or ask it a question.",
    "chat": "Talk with Orrin, a message to a line.",
}
