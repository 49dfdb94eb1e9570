"""Looking after an installation: backups, export, the service and the doctor."""
