"""`orrin observe`, `sources`, `plugins` and `mcp`"""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.cli import output
from orrin.cli.connecting import connected
from orrin.cli.output import Json
from orrin.text.display import count, shorten
from orrin.values.feeds import Batch, FeedReport
from orrin.values.plugins import PluginReport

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
    from orrin.cli.observing import Input, send_all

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
            agent.connections.sources.remove(remove)
        found = agent.connections.sources.all()
    none = ["No sources; try `COMMAND | orrin observe --source NAME`."]
    output.show(found, [line for each in found for line in _feed(each)] or none, as_json=as_json)


@app.command()
def plugins(
    reload: Annotated[
        bool, typer.Option("--reload", help="Start each afresh, the new and the disabled too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the installed plug-ins, and how each stands."""
    with connected() as agent:
        found = agent.connections.plugins.reload() if reload else agent.connections.plugins.load()
    lines = [line for each in found for line in _plugin(each)]
    output.show(found, lines or ["No plug-ins are installed."], as_json=as_json)


@app.command()
def mcp(
    name: Annotated[
        str, typer.Option(help="What to call the client, if not what it calls itself.")
    ] = "",
) -> None:
    """Serve a coding agent or chat client over MCP, on standard input and output."""
    from orrin.cli.visiting import visit
    from orrin.mcp.server import build_server

    build_server(visit, name).run()


def _feed(feed: FeedReport) -> Iterator[str]:
    amount = f"{count(feed.lines, 'line')}, {count(feed.values, 'value')}"
    yield f"{feed.source}: {amount}, last fed {feed.last_fed:%Y-%m-%d %H:%M}"
    if feed.series:
        yield f"  series: {shorten(', '.join(feed.series))}"


def _plugin(plugin: PluginReport) -> Iterator[str]:
    yield f"{plugin.name} ({plugin.package}): {plugin.state}"
    if plugin.reason:
        yield f"  {plugin.reason}"
    offers = {"sensors": plugin.sensors, "functions": plugin.functions, "peers": plugin.peers}
    yield from (f"  {title}: {', '.join(names)}" for title, names in offers.items() if names)
