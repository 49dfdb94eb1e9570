"""`orrin observe` and `sources`"""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.base.text.display import count, shorten
from orrin.senses.feeds.operations import Sources
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json
from orrin.values.feeds import Batch, FeedReport

app = typer.Typer(rich_markup_mode=None)


@app.command()
def observe(
    source: Annotated[str, typer.Option(metavar="NAME", help="What to call the input.")],
    history: Annotated[
        bool, typer.Option("--history", help="Learn it as normal, and raise no notice.")
    ] = False,
    no_numbers: Annotated[
        bool, typer.Option("--no-numbers", help="Learn no series from lines that are numbers.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Feed Orrin the lines or numbers on standard input."""
    from orrin.senses.feeds.commands.stdin import Input, send_all

    if sys.stdin and sys.stdin.isatty():
        typer.echo("Reading lines from the terminal; Ctrl-D ends them.", err=True)
    stream, form = Input(0), Batch(source=source, history=history, numbers=not no_numbers)
    total = send_all(stream.batches(), form)
    summary = f"{total.source}: {count(total.lines, 'line')}, {count(total.values, 'value')}"
    # cron mails whatever a job prints.
    output.show(total, [summary] if sys.stdout.isatty() else [], as_json=as_json)
    if stream.signal:
        raise typer.Exit(128 + stream.signal)


@app.command()
def sources(
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Drop one, and what was learned from it.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the programs that feed Orrin."""
    with connected() as agent:
        if remove is not None:
            agent.use(Sources).remove(remove)
        found = agent.use(Sources).all()
    none = ["No sources; try `COMMAND | orrin observe --source NAME`."]
    output.show(found, [line for each in found for line in _feed(each)] or none, as_json=as_json)


def _feed(feed: FeedReport) -> Iterator[str]:
    amount = f"{count(feed.lines, 'line')}, {count(feed.values, 'value')}"
    yield f"{feed.source}: {amount}, last fed {feed.last_fed:%Y-%m-%d %H:%M}"
    if feed.series:
        yield f"  series: {shorten(', '.join(feed.series))}"
