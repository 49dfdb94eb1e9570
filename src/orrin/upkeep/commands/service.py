"""`orrin service`"""

import os
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.home import Home
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import find_daemon
from orrin.surfaces.cli.output import Json
from orrin.upkeep.service import manager
from orrin.upkeep.types import ServiceState

app = typer.Typer(rich_markup_mode=None)

Print = Annotated[bool, typer.Option("--print", help="Only print the unit or property list.")]


@app.command()
def install(only_print: Print = False, as_json: Json = False) -> None:
    """Start Orrin now, at each login, and again if it fails."""
    home, system = Home.default(), manager()
    if only_print:
        typer.echo(system.definition(home), nl=False)
        return
    if find_daemon(home) and not system.state().running:
        raise InputError("Orrin is running outside the service; `orrin stop` ends it")
    notes = []
    if left := sorted(filter(_is_setting_or_key, os.environ)):
        notes.append(f"It does not get {', '.join(left)}: use config.toml and the keychain.")
    if system.name == "systemd":
        notes.append("To keep it running while you are logged out: `loginctl enable-linger`")
    _show(system.install(home), as_json, *notes)


@app.command()
def status(as_json: Json = False) -> None:
    """Show whether the service is installed, and running."""
    _show(manager().state(), as_json)


@app.command()
def uninstall(as_json: Json = False) -> None:
    """Stop and remove the service. What Orrin holds is kept."""
    _show(manager().uninstall(), as_json)


def _is_setting_or_key(name: str) -> bool:
    keys = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY")
    return name in keys or (name.startswith("ORRIN_") and name != "ORRIN_DATA_HOME")


def _show(state: ServiceState, as_json: bool, *notes: str) -> None:
    lines = [f"Installed as {state.file}", f"State: {state.detail}", *notes]
    output.show(state, lines if state.installed else ["Not installed."], as_json=as_json)
