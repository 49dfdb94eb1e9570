"""What `orrin` does before any command, or with none."""

import gc
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.surfaces.cli.console import colour_choice
from orrin.surfaces.cli.running import NoBrowser, Port, Watched, run
from orrin.surfaces.cli.table import LazyGroup

app = typer.Typer(cls=LazyGroup, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"orrin {version('orrin')}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version.")
]


@app.callback(invoke_without_command=True)
def orrin(
    context: typer.Context,
    watch: Watched = None,
    port: Port = None,
    no_browser: NoBrowser = False,
    _version: Version = False,
) -> None:
    """Orrin watches your folders, logs and machine, and tells you what matters.

    With no command, it runs.
    """
    gc.freeze()
    gc.enable()
    context.color = colour_choice()
    if context.invoked_subcommand is None:
        run(watch, port, no_browser)
    elif watch or port is not None or no_browser:
        raise InputError("put the options after the command, as in `orrin run --watch PATH`")
