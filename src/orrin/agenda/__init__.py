"""What is coming, from reminders, facts, notes and calendars; the user's lists; the date."""

COMMANDS = {
    "agenda": "Show what is coming.",
    "lists": "Show and change your lists and to-dos.",
}
