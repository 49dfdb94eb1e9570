"""`orrin say` and `chat`"""

import sys
from collections.abc import Iterator
from contextlib import suppress

import typer

from orrin.base.errors import OrrinError
from orrin.base.text.display import printable
from orrin.conversation.operations import ConversationOperations
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

_LEAVING = ("exit", "quit", "/exit", "/quit")


@app.command(context_settings=output.WORDS_MAY_HAVE_DASHES)
def say(text: list[str], as_json: Json = False) -> None:
    """Tell Orrin something, or ask it a question."""
    with connected(up_to_date=True) as agent:
        reply = agent.use(ConversationOperations).say(" ".join(text))
    output.show(reply, [reply.text], as_json=as_json)


@app.command()
def chat(as_json: Json = False) -> None:
    """Talk with Orrin, a message to a line, until Ctrl-D or `exit`."""
    for message in _messages():
        try:
            say([message], as_json)  # the home is let go in between, so that a daemon can start
        except OrrinError as error:
            if not sys.stdin.isatty():
                raise
            typer.echo(f"orrin: {printable(str(error))}", err=True)


def _messages() -> Iterator[str]:
    is_typed = sys.stdin.isatty()
    if sys.platform != "win32" and is_typed:
        import readline  # noqa: F401 - it gives `input` its line editing
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("> " if is_typed else "").strip()).lower() not in _LEAVING:
            if line:
                yield line
