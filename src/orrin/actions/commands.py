"""`orrin actions`"""

import os
import shlex
import shutil
from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.actions.operations import Actions
from orrin.actions.types import ActionReport, Declaration, Run, Stage, Verdict
from orrin.base.text.display import count, printable
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def actions(context: typer.Context, as_json: Json = False) -> None:
    """List the commands that Orrin may run, and how often each has helped."""
    if output.has_no_subcommand(context):
        with connected() as agent:
            found = agent.use(Actions).all()
        none = "No actions. Try `orrin actions add NAME --for CHECK -- COMMAND`."
        output.show(found, [line for e in found for line in _action(e)] or [none], as_json=as_json)


@app.command()
def add(
    name: str,
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND")],
    target: Annotated[
        str, typer.Option("--for", help="A check's name or address, a log, or a folder of logs.")
    ] = "",
    auto: Annotated[
        bool, typer.Option("--auto", help="Run it without asking, three times an hour at most.")
    ] = False,
    within: Annotated[str, typer.Option(help="How long it may take; a minute by default.")] = "",
    as_json: Json = False,
) -> None:
    """Declare a command. It runs with no shell, in the folder that you are in."""
    program, *arguments = command
    is_path = os.sep in target and "://" not in target and os.path.exists(target)
    declared = Declaration(
        name=name,
        command=(shutil.which(program) or program, *arguments),  # the daemon's PATH may differ
        target=os.path.realpath(target) if is_path else target,
        is_auto=auto,
        folder=os.getcwd(),
        within=within,
    )
    with connected() as agent:
        added = agent.use(Actions).add(declared)
    output.show(added, _action(added), as_json=as_json)


@app.command()
def approve(name: str, as_json: Json = False) -> None:
    """Run an action that is on offer; or turn on one that came from a backup."""
    with connected() as agent:
        done = agent.use(Actions).approve(name)
        declared = [each for each in agent.use(Actions).all() if each.name.lower() == name.lower()]
    if done:
        _finish(done, as_json=as_json)
    output.show(declared[0], _action(declared[0]), as_json=as_json)


@app.command()
def decline(name: str, as_json: Json = False) -> None:
    """Say no to an offer. The next action for the incident is then offered."""
    with connected() as agent:
        done = agent.use(Actions).decline(name)
    output.show(done, _run(done), as_json=as_json)


@app.command()
def run(name: str, as_json: Json = False) -> None:
    """Run an action now."""
    with connected() as agent:
        done = agent.use(Actions).run(name)
    _finish(done, as_json=as_json)


@app.command()
def runs(as_json: Json = False) -> None:
    """List the latest runs, with their output."""
    with connected() as agent:
        found = agent.use(Actions).runs()
    output.show(found, [line for e in found for line in _run(e)] or ["No runs."], as_json=as_json)


@app.command()
def remove(name: str) -> None:
    """Remove an action."""
    with connected() as agent:
        agent.use(Actions).remove(name)
    typer.echo(printable(f"Action {name} is removed."))


def _finish(done: Run, *, as_json: bool) -> None:
    output.show(done, _run(done), as_json=as_json)
    raise typer.Exit(int(done.stage is not Stage.RUNNING and done.status != 0))


def _action(action: ActionReport) -> Iterator[str]:
    how = "by itself" if action.is_auto else "after a yes"
    yield f"{action.name}: {shlex.join(action.command)}"
    yield f"  Runs {how}, for {action.target}" if action.target else "  Runs when you ask for it"
    if action.tried:
        yield f"  It ended the trouble {count(action.helped, 'time')} out of {action.tried}"
    if not action.is_approved:
        yield f"  It came from a backup, and is off until `orrin actions approve {action.name}`"
    elif action.is_offered:
        yield f"  It is on offer: `orrin actions approve {action.name}` runs it"


def _run(done: Run) -> Iterator[str]:
    state = str(done.stage)
    if done.stage is Stage.FINISHED:
        state = "did not finish" if done.status is None else f"exit status {done.status}"
    incident = f", for incident {done.incident}" * bool(done.incident)
    verdict = f", and {done.verdict}" * (done.verdict not in (Verdict.NONE, Verdict.AWAITED))
    yield f"Run {done.id}, {done.time:%Y-%m-%d %H:%M:%S}, {done.action}{incident}: {state}{verdict}"
    yield from (f"  {line}" for line in done.output.splitlines())
