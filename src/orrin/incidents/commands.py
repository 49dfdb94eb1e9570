"""`orrin incidents`"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.text.display import duration
from orrin.incidents.operations import Incidents
from orrin.incidents.types import Incident, Mute
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json
from orrin.values import origins

app = typer.Typer(rich_markup_mode=None)

Id = Annotated[int, typer.Argument(metavar="ID")]


@app.callback(invoke_without_command=True)
def incidents(
    context: typer.Context,
    open_only: Annotated[bool, typer.Option("--open", help="Only what is wrong now.")] = False,
    as_json: Json = False,
) -> None:
    """List what is or was wrong, oldest first, and mute what you know of."""
    if output.has_no_subcommand(context):
        with connected() as agent:
            found = agent.use(Incidents).all(open_only=open_only)
        lines = [line for each in found for line in summary(each)]
        output.show(found, lines or [f"No {'open ' * open_only}incidents."], as_json=as_json)


@app.command()
def show(incident: Id, as_json: Json = False) -> None:
    """Show an incident's cause and evidence."""
    with connected() as agent:
        found = agent.use(Incidents).get(incident)
    output.show(found, _details(found), as_json=as_json)


@app.command()
def counts(
    minutes: Annotated[int, typer.Option(min=1, help="How far back.")] = 60, as_json: Json = False
) -> None:
    """Count each kind of line in the logs: errors first, then the commonest."""
    with connected() as agent:
        found = agent.use(Incidents).counts(minutes)
    lines = (
        f"{each.lines:9,}  {os.path.basename(each.log)}  {each.level:<8}"
        + (f"{each.status} {each.route}" if each.status else each.example)
        for each in found
    )
    output.show(found, list(lines) or ["No lines in that time."], as_json=as_json)


@app.command()
def acknowledge(incident: Id, as_json: Json = False) -> None:
    """Hear nothing more of an incident but its recovery."""
    with connected() as agent:
        found = agent.use(Incidents).acknowledge(incident)
    output.show(found, summary(found), as_json=as_json)


@app.command()
def mute(
    words: Annotated[list[str] | None, typer.Argument()] = None,
    source: Annotated[str, typer.Option(help="A log, a folder or a check.")] = "",
    length: Annotated[str, typer.Option("--for", help="Such as '2 hours'.")] = "",
    as_json: Json = False,
) -> None:
    """Hold back notices with these words or from a source; with only --for, all of them."""
    source = str(Path(source).resolve()) if source and Path(source).exists() else source
    with connected() as agent:
        made = agent.use(Incidents).mute(" ".join(words or ()), source=source, length=length)
    output.show(made, [_mute(made)], as_json=as_json)


@app.command()
def mutes(as_json: Json = False) -> None:
    """List the mutes."""
    with connected() as agent:
        found = agent.use(Incidents).mutes()
    output.show(found, list(map(_mute, found)) or ["Nothing is muted."], as_json=as_json)


@app.command()
def unmute(mute: Id) -> None:
    """Lift a mute."""
    with connected() as agent:
        agent.use(Incidents).unmute(mute)
    typer.echo(f"Mute {mute} is lifted.")


def summary(incident: Incident) -> Iterator[str]:
    state = "open, acknowledged" if incident.acknowledged else "open"
    state += ", muted" * incident.is_muted + ", and quiet for now" * incident.is_quiet
    if incident.closed:
        length = duration((incident.closed - incident.opened).total_seconds())
        state = (
            f"over after {length}"
            if incident.recovered
            else f"closed after {length} with no recovery seen"
        )
    yield f"Incident {incident.id}, {incident.opened:%Y-%m-%d %H:%M:%S}, {state}"
    yield f"  {incident.title}"
    if incident.cause:
        yield f"  Likely cause: {incident.cause}"


def _details(incident: Incident) -> Iterator[str]:
    yield from summary(incident)
    yield from (f"  {finding}" for finding in incident.findings)
    if incident.ended_by:
        yield f"  It ended when {incident.ended_by}"
    if incident.earlier:
        yield f"  Earlier incidents like it: {', '.join(map(str, incident.earlier))}"
    for each in incident.evidence:
        yield ""
        span = f"{each.first:%H:%M:%S} to {each.last:%H:%M:%S}"
        line = f", line {each.number:,}" * bool(each.number)
        yield f"  {span}, {origins.label(each.origin)}{line}: {each.what}"
        for mark, lines in ((" ", each.before), (">", each.lines), (" ", each.after)):
            yield from (f"  {mark} {line}" for line in lines)


def _mute(mute: Mute) -> str:
    what = f"notices with “{mute.words}”" if mute.words else "all notices"
    source = f" from {mute.source}" if mute.source else ""
    until = f"{mute.until:%Y-%m-%d %H:%M}" if mute.until else "lifted"
    return f"Mute {mute.id}: {what}{source}, until {until}"
