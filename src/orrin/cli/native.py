"""The commands for the native model."""

import typer

app = typer.Typer(rich_markup_mode=None)
