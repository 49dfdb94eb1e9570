"""`orrin stop`, `open` and `mcp`"""

import time
import webbrowser
from typing import Annotated

import typer

from orrin.base.errors import OrrinError
from orrin.base.home import Home
from orrin.surfaces.cli.connecting import find_daemon
from orrin.surfaces.cli.daemon import has_desktop
from orrin.surfaces.cli.running import NoBrowser

app = typer.Typer(rich_markup_mode=None)

_STOP_WITHIN = 10.0


@app.command()
def stop() -> None:
    """Stop the running daemon."""
    home = Home.default()
    if not (daemon := find_daemon(home)):
        raise OrrinError("the daemon is not running")
    daemon.stop()
    deadline = time.monotonic() + _STOP_WITHIN
    while find_daemon(home):
        if time.monotonic() > deadline:
            raise OrrinError("the daemon was asked to stop, but is still running")
        time.sleep(0.02)
    typer.echo("Stopped.")


@app.command("open")
def open_page(no_browser: NoBrowser = False) -> None:
    """Open the page, or print a link to it that works once."""
    if not (daemon := find_daemon(Home.default())):
        raise OrrinError("the daemon is not running; `orrin run` starts it")
    link = daemon.link()
    if no_browser or not (has_desktop() and webbrowser.open(link)):
        typer.echo(link)


@app.command()
def mcp(
    name: Annotated[
        str, typer.Option(help="What to call the client, if not what it calls itself.")
    ] = "",
) -> None:
    """Serve a coding agent or chat client over MCP, on standard input and output."""
    from orrin.surfaces.mcp.server import build_server

    build_server(name).run()
