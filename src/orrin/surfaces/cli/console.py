"""The terminal's colour, and asking for what should stay out of the shell's history."""

import os
import sys

import typer


def secret(prompt: str) -> str:
    """It is typed unseen, or read from a pipe."""
    return str(typer.prompt(prompt, hide_input=True)) if sys.stdin.isatty() else sys.stdin.read()


def colour_choice() -> bool | None:
    """The `color` argument of `typer.echo`, where None means only on a terminal."""
    return False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None
