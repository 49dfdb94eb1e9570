"""The commands for backups and upkeep."""

import typer

app = typer.Typer(rich_markup_mode=None)
