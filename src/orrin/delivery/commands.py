"""`orrin channels`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.delivery.operations import Channels
from orrin.delivery.types import Delivery
from orrin.surfaces.cli import console, output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def channels(context: typer.Context, as_json: Json = False) -> None:
    """Choose where notices go, besides the terminal and the page."""
    if context.invoked_subcommand is None:
        with connected() as agent:
            _show(agent.use(Channels).report(), as_json)


@app.command()
def add(url: Annotated[str, typer.Argument()] = "", name: str = "", as_json: Json = False) -> None:
    """Add an Apprise URL, or `desktop`.

    With no URL it asks for one or reads a pipe, which keeps the URL out of your shell's history.
    """
    url = url or console.secret("URL").strip()
    with connected() as agent:
        _show(agent.use(Channels).add(url, name), as_json)


@app.command()
def remove(name: str, as_json: Json = False) -> None:
    """Remove a channel."""
    with connected() as agent:
        _show(agent.use(Channels).remove(name), as_json)


@app.command()
def quiet(span: str, as_json: Json = False) -> None:
    """Set quiet hours, such as 22:00-07:00, or `off`."""
    with connected() as agent:
        _show(agent.use(Channels).set_quiet_hours(span), as_json)


def _show(delivery: Delivery, as_json: bool) -> None:
    output.show(delivery, _lines(delivery), as_json=as_json)


def _lines(delivery: Delivery) -> Iterator[str]:
    for channel in delivery.channels:
        state = "retrying, as" if channel.is_retrying else "gave up on"
        trouble = f"; {state} {channel.trouble}" if channel.trouble else ""
        yield f"{channel.name}: {channel.waiting} waiting{trouble}"
    if not delivery.channels:
        yield "Notices go to the terminal and the page only."
    yield f"Quiet hours: {delivery.quiet_hours or 'none'}"
