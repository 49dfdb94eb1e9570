"""The commands for other programs' connections."""

import typer

app = typer.Typer(rich_markup_mode=None)
