"""What Orrin looks at for itself: addresses, ports, processes, backups, jobs and rates."""

COMMANDS = {
    "checks": "List, add and pause checks of sites, services and backups.",
    "discover": "Find your services and their logs, and offer to watch them.",
    "job": "Run a command, and be told if it fails, hangs or is late.",
}
