"""`orrin channels`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.base.errors import InputError, OrrinError
from orrin.base.text.display import duration
from orrin.delivery.operations import USUAL_PING, Channels
from orrin.delivery.types import Channel, Delivery
from orrin.surfaces.cli import console, output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

Off = Annotated[bool, typer.Option("--off", help="Turn it off again.")]


@app.callback(invoke_without_command=True)
def channels(context: typer.Context, as_json: Json = False) -> None:
    """Choose where notices go, besides the terminal and the page."""
    if context.invoked_subcommand is None:
        with connected() as agent:
            _show(agent.use(Channels).report(), as_json)


@app.command()
def add(
    url: Annotated[str, typer.Argument()] = "",
    name: str = "",
    two_way: Annotated[
        bool, typer.Option("--two-way", help="Take messages and buttons too: ntfy or Telegram.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add a webhook, an Apprise URL, or `desktop`. With --two-way, `ntfy` makes a topic.

    With no URL it asks for one or reads a pipe, which keeps the URL out of your shell's history.
    """
    url = url or console.secret("URL")
    with connected() as agent:
        _show(agent.use(Channels).add(url, name, two_way=two_way), as_json)


@app.command()
def remove(name: str, as_json: Json = False) -> None:
    """Remove a channel."""
    with connected() as agent:
        _show(agent.use(Channels).remove(name), as_json)


@app.command("test")
def try_out(name: Annotated[str, typer.Argument()] = "", as_json: Json = False) -> None:
    """Send a test message to a channel, or to each."""
    troubles: dict[str, str] = {}
    with connected() as agent:
        calls = agent.use(Channels)
        for each in [name] if name else [channel.name for channel in calls.report().channels]:
            try:
                calls.test(each)
                troubles[each] = ""
            except OrrinError as error:
                troubles[each] = str(error)
    if not troubles:
        raise InputError("there is no channel to test; `orrin channels add` adds one")
    lines = (f"{each}: {trouble or 'sent'}" for each, trouble in troubles.items())
    output.show(troubles, lines, as_json=as_json)
    raise typer.Exit(int(any(troubles.values())))


@app.command()
def allow_remedies(name: str, off: Off = False, as_json: Json = False) -> None:
    """Let a two-way channel approve the remedies that Orrin offers."""
    with connected() as agent:
        _show(agent.use(Channels).allow_remedies(name, allowed=not off), as_json)


@app.command()
def quiet(span: str, as_json: Json = False) -> None:
    """Set quiet hours, such as 22:00-07:00, or `off`."""
    with connected() as agent:
        _show(agent.use(Channels).set_quiet_hours(span), as_json)


@app.command()
def ping(
    url: Annotated[str, typer.Argument()] = "",
    every: Annotated[float, typer.Option(help="Seconds between pings.")] = USUAL_PING,
    off: Off = False,
    as_json: Json = False,
) -> None:
    """Request a URL while Orrin is alive, for a service that tells you when that stops.

    With no URL it asks for one or reads a pipe.
    """
    is_off = off or url == "off"
    url = "" if is_off else url or console.secret("URL")
    with connected() as agent:
        calls = agent.use(Channels)
        _show(calls.stop_ping() if is_off else calls.ping(url, every), as_json)


def _show(delivery: Delivery, as_json: bool) -> None:
    output.show(delivery, _lines(delivery), as_json=as_json)


def _lines(delivery: Delivery) -> Iterator[str]:
    yield from map(_line, delivery.channels)
    if not delivery.channels:
        yield "Notices go to the terminal and the page only."
    yield f"Quiet hours: {delivery.quiet_hours or 'none'}"
    if ping := delivery.ping:
        trouble = f"; retrying, as {ping.trouble}" if ping.trouble else ""
        yield f"Ping: {ping.host}, every {duration(ping.every)}{trouble}"
    if delivery.note:
        yield f"\n{delivery.note}"


def _line(channel: Channel) -> str:
    state = "retrying, as" if channel.is_retrying else "gave up on"
    trouble = f"; {state} {channel.trouble}" if channel.trouble else ""
    traits = (
        channel.host,
        "two-way" * channel.is_two_way,
        "not paired yet" * channel.is_unpaired,
        "approves remedies" * channel.approves_remedies,
    )
    about = f" ({', '.join(filter(None, traits))})" if any(traits) else ""
    return f"{channel.name}: {channel.waiting} waiting{trouble}{about}"
