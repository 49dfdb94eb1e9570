"""Lines and numbers that come from programs, and not from watched files."""

COMMANDS = {
    "observe": "Feed Orrin lines or numbers from standard input.",
    "sources": "List the programs that feed Orrin.",
}
