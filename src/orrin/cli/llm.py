"""The commands for the LLM."""

import typer

app = typer.Typer(rich_markup_mode=None)
