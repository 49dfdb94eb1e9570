"""`orrin goals`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from orrin.goals.operations import Goals
from orrin.goals.types import GoalKind, GoalReport, GoalState, Order
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json
from orrin.surfaces.cli.remote import RemoteOrrin

app = typer.Typer(rich_markup_mode=None)

Id = Annotated[int, typer.Argument(metavar="ID")]
When = Annotated[str, typer.Option(help="Such as 'in 20 minutes' or 'every weekday at 8:30'.")]
Once = Annotated[bool, typer.Option("--once", help="End the watch the first time it fires.")]
Place = Annotated[Path, typer.Argument(readable=False)]


@app.callback(invoke_without_command=True)
def goals(
    context: typer.Context,
    closed_too: Annotated[bool, typer.Option("--all", help="Include closed goals.")] = False,
    as_json: Json = False,
) -> None:
    """List, set and manage reminders, watches and other goals."""
    if context.invoked_subcommand is None:
        with connected() as agent:
            found = agent.use(Goals).all(closed_too=closed_too)
        output.show(found, list(map(_summary, found)) or ["No goals."], as_json=as_json)


@app.command()
def remind(task: str, when: When, as_json: Json = False) -> None:
    """Set a reminder, once or recurring."""
    _add(Order(GoalKind.REMINDER, task, (when,)), as_json)


@app.command()
def mention(log: Place, phrase: str, once: Once = False, as_json: Json = False) -> None:
    """Be told when a log mentions a phrase."""
    _add(Order(GoalKind.MENTION, phrase, path=_from_here(log), once=once), as_json)


@app.command()
def limit(condition: str, once: Once = False, as_json: Json = False) -> None:
    """Be told of a condition such as 'free disk below 10 GB'."""
    _add(Order(GoalKind.LIMIT, condition, once=once), as_json)


@app.command()
def expect(folder: Place, when: When, as_json: Json = False) -> None:
    """Be told if no new file has landed in a folder by a time."""
    _add(Order(GoalKind.EXPECTATION, when=(when,), path=_from_here(folder)), as_json)


@app.command()
def ask(question: str, as_json: Json = False) -> None:
    """Leave a question open until something answers it."""
    _add(Order(GoalKind.QUESTION, question), as_json)


@app.command()
def brief(topic: str, as_json: Json = False) -> None:
    """Have a cited brief written from your own material."""
    _add(Order(GoalKind.BRIEF, topic), as_json)


@app.command()
def digest(when: When = "", as_json: Json = False) -> None:
    """Get what was held back, now or on a schedule."""
    _add(Order(GoalKind.DIGEST, when=(when,) if when else ()), as_json)


@app.command()
def show(goal: Id, as_json: Json = False) -> None:
    """Show a goal's predicate, plan, history and evidence."""
    with connected() as agent:
        found = agent.use(Goals).get(goal)
    output.show(found, _details(found), as_json=as_json)


@app.command()
def snooze(goal: Id, when: When = "", as_json: Json = False) -> None:
    """Put a goal off; by default, for ten minutes."""
    with connected() as agent:
        _show(agent.use(Goals).snooze(goal, when), as_json)


@app.command()
def change(goal: Id, when: When = "", text: str = "", as_json: Json = False) -> None:
    """Replace a goal with one that has a new time or text."""
    with connected() as agent:
        _show(agent.use(Goals).change(goal, when=when, text=text), as_json)


@app.command()
def cancel(goal: Id, as_json: Json = False) -> None:
    """Cancel a goal."""
    with connected() as agent:
        _show(agent.use(Goals).cancel(goal), as_json)


def _add(order: Order, as_json: bool) -> None:
    with connected() as agent:
        _show(agent.use(Goals).add(order), as_json)
        if not isinstance(agent, RemoteOrrin):
            typer.echo("The daemon is not running; `orrin run` will take this up.", err=True)


def _from_here(path: Path) -> str:
    """A name that is no path from here may still be that of something watched."""
    return str(path.absolute() if path.exists() else path)


def _show(goal: GoalReport, as_json: bool) -> None:
    output.show(goal, [_summary(goal)], as_json=as_json)


def _summary(goal: GoalReport) -> str:
    notes = ["Orrin's own"] * goal.is_own + [goal.state] * (goal.state is not GoalState.OPEN)
    if goal.next and f"{goal.next:%Y at %H:%M}" not in goal.title:
        notes.append(f"next {goal.next:%a %Y-%m-%d %H:%M}")
    return f"Goal {goal.id}: {goal.title}" + (f" ({', '.join(notes)})" if notes else "")


def _details(goal: GoalReport) -> Iterator[str]:
    yield _summary(goal)
    yield f"  Done when {goal.done_when}"
    if goal.plan:
        yield f"  Plan: {', '.join(goal.plan)}"
    yield from (f"  {line}" for line in goal.history)
