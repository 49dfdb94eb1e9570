"""What Orrin has read, been told and observed."""

COMMANDS = {
    "recall": "List the memories that best match some words.",
    "forget": "Erase a memory for good.",
    "rate-reply": "Say whether a reply was useful.",
}
