"""`orrin replay`: what Orrin would have said about a past log or table."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.home import Home
from orrin.base.text.display import count
from orrin.base.text.paths import expanded
from orrin.surfaces.cli.importing import importing
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)


class Dates(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class Decimal(StrEnum):
    POINT = "point"
    COMMA = "comma"


Trace = Annotated[bool, typer.Option("--trace", help="Also print the pattern of each log line.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="PICTURE", help="Draw it, as a .png or .svg file.")
]
DateOrder = Annotated[
    Dates | None, typer.Option(help="How to read 01/02/2027, if a table does not show it.")
]
DecimalMark = Annotated[
    Decimal | None, typer.Option(help="How to read 1,234, if a table does not show it.")
]


@app.command()
def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)],
    trace: Trace = False,
    plot: Plot = None,
    dates: DateOrder = None,
    decimal: DecimalMark = None,
    as_json: Json = False,
) -> None:
    """Show what Orrin would have said about a past log or CSV file.

    Several files, or a folder's logs, are merged by time. Your own Orrin learns
    nothing from it. When piped, it prints JSON Lines.
    """
    with importing():  # they are slow to import, and only this command needs them
        from orrin.base.settings import load_settings
        from orrin.replay import player
        from orrin.replay.commands.output import Screening
        from orrin.replay.commands.picture import Picture
        from orrin.replay.tables import TableFeed
        from orrin.senses.tables.survey import Known

    settings = load_settings(Home.default().config)
    with _blaming(files[0]):
        paths = [path for file in files for path in player.files_in(expanded(file))]
    if (plot or trace) and len(paths) > 1:
        raise InputError("--plot and --trace take one file")
    picture = Picture(expanded(plot), paths[0].name, settings.zone) if plot else None
    known = Known(
        zone=settings.zone,
        day_first=dates is Dates.DAY_FIRST if dates else None,
        decimal_mark={None: None, Decimal.POINT: ".", Decimal.COMMA: ","}[decimal],
    )
    as_json = as_json or not sys.stdout.isatty()
    feeds = []
    for path in paths:
        with _blaming(path):
            feeds.append(player.feed_for(path, known))
    table = feeds[0] if isinstance(feeds[0], TableFeed) else None
    with _blaming(*files), Screening(files[0].name, as_json=as_json, trace=trace) as screening:
        if picture and table:
            table.listeners.append(picture.add_row)
        elif picture:
            screening.listeners.append(picture.add_record)
        screening.list_incidents(player.replay(feeds, screening, settings))
    if table and table.passed_over:
        rows = f"{count(table.passed_over, 'row')} with no readable time"
        typer.echo(f"Passed over {rows}, the first on line {table.first_passed_over:,}.", err=True)
    if picture:
        picture.draw(screening.notices)


@contextmanager
def _blaming(*files: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if any(str(expanded(file)) in str(error) for file in files):
            raise
        raise InputError(f"cannot replay {', '.join(map(str, files))}: {error}") from None
