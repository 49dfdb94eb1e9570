"""Remedies: commands that the user has declared, of which Orrin learns which mends what."""

COMMANDS = {"actions": "Declare commands that may mend an incident, and approve them."}
