"""`orrin notices` and `rate`"""

from enum import StrEnum
from typing import Annotated

import typer

from orrin.notices.operations import NoticeOperations
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)


class Rating(StrEnum):
    USEFUL = "useful"
    NOT_USEFUL = "not-useful"
    CLEAR = "clear"


@app.command()
def notices(
    held: Annotated[bool, typer.Option("--held", help="List those held back instead.")] = False,
    as_json: Json = False,
) -> None:
    """List the notices, oldest first."""
    with connected() as agent:
        found = agent.use(NoticeOperations).notices(held=held)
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
        operations = agent.use(NoticeOperations)
        if rating is Rating.CLEAR:
            rated = operations.clear_rating(notice)
        else:
            rated = operations.rate(notice, useful=rating is Rating.USEFUL)
    output.show(rated, output.notice_lines(rated), as_json=as_json)
