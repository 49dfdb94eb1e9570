"""Every command, and its module. A module is imported only when one of its commands is used."""

from importlib import import_module
from typing import Any

from typer.core import TyperCommand, TyperGroup
from typer.main import get_group

from orrin.runtime.features import FEATURES

_OWN = {
    "run": ("running", "Run until stopped, and show the thought stream."),
    "stop": ("commands", "Stop the running daemon."),
    "open": ("commands", "Open the page, or print a link to it that works once."),
    "demo": ("demo", "See Orrin at work on a scripted scenario."),
    "mcp": ("commands", "Serve MCP on standard input and output."),
    "doctor": ("doctor", "Check the installation, and say how to mend it."),
}
_LISTED_FIRST = """run stop open demo status watch say chat recall forget incidents checks
    discover job actions notices rate why
    goals channels replay simulate skills llm native mcp observe sources plugins
    service backup restore export doctor"""


def _commands() -> dict[str, tuple[str, str]]:
    """Each one's module and summary. A feature's package names its own, in `COMMANDS`."""
    found = {name: (f"orrin.surfaces.cli.{module}", text) for name, (module, text) in _OWN.items()}
    for feature in FEATURES:
        for name, summary in getattr(import_module(f"orrin.{feature}"), "COMMANDS", {}).items():
            found[name] = (f"orrin.{feature}.commands", summary)
    return {name: found[name] for name in (*_LISTED_FIRST.split(), *found)}


COMMANDS = _commands()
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
    group = get_group(import_module(module).app)
    command = group.commands.get(name, group)
    command.name, command.help = name, command.help or summary
    return command
