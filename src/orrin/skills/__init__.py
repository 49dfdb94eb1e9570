"""Self-written code: how it is written, reviewed, checked, kept and run."""

COMMANDS = {
    "skills": "List, teach and run skills.",
}
