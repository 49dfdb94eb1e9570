"""Incidents: what is wrong now, told once, with its likely cause, and its recovery."""

COMMANDS = {"incidents": "List what is or was wrong, and mute what you know of."}
