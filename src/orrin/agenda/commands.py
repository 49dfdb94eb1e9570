"""`orrin agenda` and `lists`"""

from typing import Annotated

import typer

from orrin.agenda.operations import Plans
from orrin.agenda.types import TO_DO, Item
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)
app.add_typer(lists := typer.Typer(rich_markup_mode=None), name="lists")


@app.command()
def agenda(
    days: Annotated[int, typer.Option(help="From today.")] = 7, as_json: Json = False
) -> None:
    """Show what is coming."""
    with connected(up_to_date=True) as agent:
        found = agent.use(Plans).agenda(days=days)
    output.show(found, list(map(str, found)) or ["Nothing is coming."], as_json=as_json)


@lists.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: Json = False) -> None:
    """Show and change your lists and to-dos."""
    if context.invoked_subcommand is None:
        with connected(up_to_date=True) as agent:
            found = sorted(agent.use(Plans).items(), key=lambda each: each.list)
        output.show(found, list(map(_line, found)) or ["Your lists are empty."], as_json=as_json)


@lists.command()
def add(
    text: list[str],
    to: Annotated[str, typer.Option(help="The list's name.")] = TO_DO,
    as_json: Json = False,
) -> None:
    """Add an item."""
    with connected() as agent:
        item = agent.use(Plans).add(" ".join(text), to)
    output.show(item, [_line(item)], as_json=as_json)


@lists.command()
def remove(item: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Take an item off its list."""
    with connected() as agent:
        agent.use(Plans).remove(item)
    typer.echo(f"Removed item {item}.")


def _line(item: Item) -> str:
    return f"{item.id}. {item.list}: {item}" if item.id else f"{item.list}: {item}"
