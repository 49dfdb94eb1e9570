"""Goals: what is to be done, the plan for it, and the Executive that carries it out."""

COMMANDS = {
    "goals": "List, set and manage reminders, watches and other goals.",
}
