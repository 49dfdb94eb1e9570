"""`orrin backup`, `restore` and `export` work on the home's files, and need no agent."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.clock import SystemClock
from orrin.base.errors import InputError
from orrin.base.home import Home
from orrin.base.settings import load_settings
from orrin.base.text.display import count
from orrin.surfaces.cli import output
from orrin.surfaces.cli.output import Json
from orrin.upkeep import copies, restoring
from orrin.upkeep.backup_folder import BackupFolder
from orrin.upkeep.commands import service
from orrin.upkeep.types import Backup, Restored

app = typer.Typer(rich_markup_mode=None)
app.add_typer(service.app, name="service")

Place = Annotated[
    str, typer.Argument(metavar="[PATH]", help="A new name, or a folder to put it in by date.")
]


@app.command()
def backup(
    path: Place = ".",
    listing: Annotated[bool, typer.Option("--list", help="List the automatic backups.")] = False,
    as_json: Json = False,
) -> None:
    """Write a backup, even while Orrin runs.

    It leaves out the token and the channels' URLs. Keep it on another disk.
    """
    home = Home.default()
    if listing:
        found = BackupFolder(home).all()
        output.show(found, list(map(_line, found)) or ["No automatic backups."], as_json=as_json)
    else:
        written = copies.back_up(home, path, _now())
        output.show(written, [f"Written and checked: {_line(written)}"], as_json=as_json)


@app.command()
def restore(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", readable=False)] = None,
    latest: Annotated[bool, typer.Option("--latest", help="The newest automatic backup.")] = False,
    empty: Annotated[bool, typer.Option("--empty", help="No backup: start afresh.")] = False,
    as_json: Json = False,
) -> None:
    """Put a backup in place of what Orrin holds now.

    What it replaces is set aside in a folder, which can be restored in its turn.
    """
    if [file is not None, latest, empty].count(True) != 1:
        raise InputError("give one of FILE, --latest and --empty; see `orrin backup --list`")
    from orrin.runtime.wiring import SCHEMA  # slow to import

    home = Home.default()
    if file:
        restored = restoring.restore(home, file, SCHEMA, _now())
    elif latest:
        restored = restoring.restore_latest(home, SCHEMA, _now())
    else:
        restored = restoring.start_empty(home, _now())
    output.show(restored, _restored_lines(restored), as_json=as_json)


@app.command()
def export(path: Place = ".", as_json: Json = False) -> None:
    """Write what Orrin holds to a folder, as JSON Lines, CSV and text."""
    home = Home.default()
    done = copies.export(home, Path(path), SystemClock(load_settings(home.config).zone))
    rows, tables = count(sum(done.rows.values()), "row"), count(len(done.rows), "table")
    output.show(done, [f"Exported {rows} of {tables} to {done.path}"], as_json=as_json)


def _now() -> datetime:
    """In the system's zone, so that a broken settings file stands in the way of no rescue."""
    return datetime.now().astimezone()


def _line(backup: Backup) -> str:
    return f"{backup.path}, {backup.time:%Y-%m-%d %H:%M}, {max(backup.size / 1e6, 0.1):,.1f} MB"


def _restored_lines(restored: Restored) -> Iterator[str]:
    yield f"Restored {_line(restored.backup)}" if restored.backup else "Orrin will start empty."
    if restored.set_aside:
        yield f"What it held before is in {restored.set_aside}"
