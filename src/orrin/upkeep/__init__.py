"""Looking after an installation: backups, export, the service and the doctor."""

COMMANDS = {
    "service": "Start Orrin whenever you log in.",
    "backup": "Write a backup, even while Orrin runs.",
    "restore": "Put a backup in place of what Orrin holds now.",
    "export": "Write what Orrin holds as JSON Lines, CSV and text.",
}
