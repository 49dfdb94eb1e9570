"""Asking for what should stay out of the shell's history."""

import sys

import typer


def secret(prompt: str) -> str:
    """It is typed unseen, or read from a pipe."""
    return str(typer.prompt(prompt, hide_input=True)) if sys.stdin.isatty() else sys.stdin.read()
