"""Every command, and its module. A module is imported only when one of its commands is used."""

from importlib import import_module
from typing import Any

from typer.core import TyperCommand, TyperGroup
from typer.main import get_group

COMMANDS = {
    "run": ("running", "Run until stopped, and show the thought stream."),
    "stop": ("commands", "Stop the running daemon."),
    "open": ("opening", "Open the page, or print a link to it that works once."),
    "demo": ("demo", "See Orrin at work on a scripted scenario."),
    "status": ("commands", "Show what Orrin is watching, and how it is doing."),
    "watch": ("commands", "Watch folders or files, and list what is watched."),
    "say": ("talking", "Tell Orrin something, or ask it a question."),
    "chat": ("talking", "Talk with Orrin, a message to a line."),
    "recall": ("talking", "List the memories that best match some words."),
    "forget": ("talking", "Erase a memory for good."),
    "notices": ("commands", "List the notices, oldest first."),
    "rate": ("commands", "Say whether a notice was worth an interruption."),
    "why": ("commands", "Show the numbers behind a decision."),
    "goals": ("goals", "List, set and manage reminders, watches and other goals."),
    "channels": ("channels", "Choose where notices go."),
    "replay": ("replay", "Show what Orrin would have said about a past log or CSV file."),
    "simulate": ("simulate", "Run the real loop for weeks in a simulated world, and report."),
    "skills": ("skills", "List, teach and run skills."),
    "llm": ("llm", "Choose an LLM, and see what was sent to it."),
    "native": ("native", "Train and try the native language model."),
    "mcp": ("connections", "Serve MCP on standard input and output."),
    "observe": ("connections", "Feed Orrin lines or numbers from standard input."),
    "sources": ("connections", "List the programs that feed Orrin."),
    "plugins": ("connections", "List the installed plug-ins."),
    "service": ("service", "Start Orrin whenever you log in."),
    "backup": ("upkeep", "Write a backup, even while Orrin runs."),
    "restore": ("upkeep", "Put a backup in place of what Orrin holds now."),
    "export": ("upkeep", "Write what Orrin holds as JSON Lines, CSV and text."),
    "doctor": ("doctor", "Check the installation, and say how to mend it."),
}
"""The module's `app` either has a command of that name, or is itself the command."""


class LazyGroup(TyperGroup):
    """Help, completion and suggestions make do with stand-ins that have a name and a summary."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name, (_, summary) in COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in COMMANDS:
            self.add_command(load(name), name)
        return super().resolve_command(ctx, args)


def load(name: str) -> Any:
    module, summary = COMMANDS[name]
    group = get_group(import_module(f"orrin.cli.{module}").app)
    command = group.commands.get(name, group)
    command.name, command.help = name, command.help or summary
    return command
