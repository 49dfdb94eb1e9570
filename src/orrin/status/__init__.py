"""How Orrin stands, and why it did what it did."""

COMMANDS = {
    "status": "Show what Orrin is watching, and how it is doing.",
    "why": "Show the numbers behind a decision.",
}
