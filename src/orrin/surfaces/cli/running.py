"""`orrin run`"""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(rich_markup_mode=None)

Watched = Annotated[
    list[Path] | None,
    typer.Option(
        "--watch", metavar="PATH", readable=False, help="A folder or file to watch from now on."
    ),
]
Port = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=65535, help="Loopback port; 0 for any.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")]


@app.command()
def run(watch: Watched = None, port: Port = None, no_browser: NoBrowser = False) -> None:
    """Run until stopped, and show the thought stream."""
    from orrin.surfaces.cli.daemon import serve  # only this command needs the server

    serve(watch or [], port, open_browser=not no_browser)
