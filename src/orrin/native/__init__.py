"""The native language model: a small transformer that learns from what Orrin reads."""

COMMANDS = {
    "native": "Train and try the native language model.",
}
