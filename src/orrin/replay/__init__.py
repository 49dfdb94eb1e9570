"""Runs a past log or table through the real loop, on the file's own timestamps."""

COMMANDS = {
    "replay": "Show what Orrin would have said about a past log or CSV file.",
}
