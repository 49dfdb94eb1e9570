"""The commands. Each reaches Orrin, makes a call or two, and prints."""

import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from orrin.cli import output
from orrin.cli.connecting import connected, find_daemon
from orrin.cli.output import Json
from orrin.errors import OrrinError
from orrin.home import Home
from orrin.text.display import printable
from orrin.text.paths import expanded

app = typer.Typer(rich_markup_mode=None)

_STOP_WITHIN = 10.0


class Rating(StrEnum):
    USEFUL = "useful"
    NOT_USEFUL = "not-useful"


@app.command()
def stop() -> None:
    """Stop the running daemon."""
    home = Home.default()
    if not (daemon := find_daemon(home)):
        raise OrrinError("the daemon is not running")
    daemon.stop()
    deadline = time.monotonic() + _STOP_WITHIN
    while find_daemon(home):
        if time.monotonic() > deadline:
            raise OrrinError("the daemon was asked to stop, but is still running")
        time.sleep(0.02)
    typer.echo("Stopped.")


@app.command()
def status(as_json: Json = False) -> None:
    """Show what Orrin is watching, and how it is doing."""
    with connected() as agent:
        found = agent.status()
    output.show(found, output.status_lines(found), as_json=as_json)


@app.command()
def watch(
    paths: Annotated[list[Path] | None, typer.Argument(readable=False)] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Stop watching them.")] = False,
    as_json: Json = False,
) -> None:
    """Watch folders or files from now on, and list what is watched."""
    with connected() as agent:
        goals = agent.goals.all() if remove else []
        for path in paths or []:
            (agent.unwatch if remove else agent.watch)(expanded(path).absolute())
        watches = agent.status().watches
        still_open = {goal.id for goal in agent.goals.all()} if goals else set()
    for goal in (goal for goal in goals if goal.id not in still_open):
        typer.echo(printable(f"Goal {goal.id} has ended with it: {goal.title}"), err=True)
    output.show(
        watches, list(output.watch_lines(watches)) or ["Nothing is watched."], as_json=as_json
    )


@app.command()
def notices(
    held: Annotated[bool, typer.Option("--held", help="List those held back instead.")] = False,
    as_json: Json = False,
) -> None:
    """List the notices, oldest first."""
    with connected() as agent:
        found = agent.notices(held=held)
    lines = [line for notice in found for line in output.notice_lines(notice)]
    output.show(found, lines or ["No notices."], as_json=as_json)


@app.command()
def rate(
    notice: int,
    rating: Annotated[Rating, typer.Argument(case_sensitive=False)],
    as_json: Json = False,
) -> None:
    """Say whether a notice was worth an interruption. Orrin learns from it."""
    with connected() as agent:
        rated = agent.rate(notice, useful=rating is Rating.USEFUL)
    output.show(rated, output.notice_lines(rated), as_json=as_json)


@app.command()
def why(decision: Annotated[int | None, typer.Argument()] = None, as_json: Json = False) -> None:
    """Show the numbers behind a decision.

    By default, the one behind the last notice or reply.
    """
    with connected() as agent:
        record = agent.why(decision)
    output.show(record, [str(record)], as_json=as_json)
