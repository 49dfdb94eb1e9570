"""`orrin replay`: what Orrin would have said about a past log or table."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from orrin.cli.commands import Json
from orrin.home import Home


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False)],
    trace: Annotated[
        bool, typer.Option("--trace", help="Also print the pattern of each log line.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show what Orrin would have said about a past log or CSV file.

    Your own Orrin learns nothing from it. When piped, it prints JSON Lines.
    """
    # Slow to import, and only this command needs them.
    from orrin.cli.screening import Screening
    from orrin.config import load_settings
    from orrin.runtime.replay import feeds, player

    settings = load_settings(Home.default().config)
    feed = feeds.feed_for(file.expanduser())
    with Screening(file.name, as_json=as_json or not sys.stdout.isatty(), trace=trace) as screening:
        player.replay(feed, screening, settings)
