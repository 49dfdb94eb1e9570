"""`orrin open`"""

import webbrowser

import typer

from orrin.cli.connecting import find_daemon
from orrin.cli.daemon import has_desktop
from orrin.cli.running import NoBrowser
from orrin.errors import OrrinError
from orrin.home import Home

app = typer.Typer(rich_markup_mode=None)


@app.command("open")
def open_page(no_browser: NoBrowser = False) -> None:
    """Open the page, or print a link to it that works once."""
    if not (daemon := find_daemon(Home.default())):
        raise OrrinError("the daemon is not running; `orrin run` starts it")
    link = daemon.link()
    if no_browser or not (has_desktop() and webbrowser.open(link)):
        typer.echo(link)
