"""`orrin watch`"""

from pathlib import Path
from typing import Annotated

import typer

from orrin.base.text.display import printable
from orrin.base.text.paths import expanded
from orrin.goals.operations import Goals
from orrin.senses.files.operations import FileOperations
from orrin.status.operations import StatusOperations
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)


@app.command()
def watch(
    paths: Annotated[list[Path] | None, typer.Argument(readable=False)] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Stop watching them.")] = False,
    as_json: Json = False,
) -> None:
    """Watch folders or files from now on, and list what is watched."""
    with connected() as agent:
        goals = agent.use(Goals).all() if remove else []
        files = agent.use(FileOperations)
        for path in paths or []:
            (files.unwatch if remove else files.watch_full_path)(str(expanded(path).absolute()))
        watches = agent.use(StatusOperations).status().watches
        still_open = {goal.id for goal in agent.use(Goals).all()} if goals else set()
    for goal in (goal for goal in goals if goal.id not in still_open):
        typer.echo(printable(f"Goal {goal.id} has ended with it: {goal.title}"), err=True)
    output.show(
        watches, list(output.watch_lines(watches)) or ["Nothing is watched."], as_json=as_json
    )
