"""The commands that talk to Orrin, and that look into its memory."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from orrin.cli import output
from orrin.cli.connecting import connected
from orrin.cli.output import Json
from orrin.errors import InputError, OrrinError
from orrin.home import Home
from orrin.text.display import printable
from orrin.values.memories import Memory

app = typer.Typer(rich_markup_mode=None)

_WORDS_MAY_HAVE_DASHES = {"ignore_unknown_options": True}
_ERASED_ELSEWHERE = (
    "No memory held those words. They are erased from every other record, "
    "and the native model will be rebuilt if it may have seen them."
)
_LEAVING = ("exit", "quit", "/exit", "/quit")


@app.command(context_settings=_WORDS_MAY_HAVE_DASHES)
def say(text: list[str], as_json: Json = False) -> None:
    """Tell Orrin something, or ask it a question."""
    with connected(up_to_date=True) as agent:
        reply = agent.say(" ".join(text))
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


@app.command(context_settings=_WORDS_MAY_HAVE_DASHES)
def recall(
    query: list[str],
    limit: Annotated[
        int, typer.Option("--limit", "-k", min=1, max=1000, help="How many at most.")
    ] = 10,
    as_json: Json = False,
) -> None:
    """List the memories that best match some words. Looking changes nothing."""
    with connected(up_to_date=True) as agent:
        found = agent.recall(" ".join(query), limit)
    output.show(found, list(output.memory_lines(found)) or ["Nothing matches."], as_json=as_json)


@app.command()
def forget(
    words: Annotated[list[str] | None, typer.Argument()] = None,
    ids: Annotated[
        list[int] | None, typer.Option("--id", metavar="N", help="A memory's id, from `recall`.")
    ] = None,
    every: Annotated[
        bool, typer.Option("--all", "--yes", "-y", help="Forget all that match, without asking.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Erase for good the sentences that hold some words, or a whole memory by its id.

    If more than one fact would go, it is all listed and you are asked first.
    """
    if bool(words) == bool(ids):
        raise InputError("give either some words or --id N")
    phrase = " ".join(words or ())
    ids = ids or _chosen(phrase, every=every)
    with connected() as agent:
        gone = agent.forget(ids or phrase, words=phrase)
    lines = ["Forgotten:", *output.memory_lines(gone, whole=True)] if gone else [_ERASED_ELSEWHERE]
    output.show(gone, lines, as_json=as_json)
    if any((aside := Home.default().set_aside).glob("*")):
        typer.echo(printable(f"The files set aside in {aside} may still hold it."), err=True)


def _chosen(words: str, *, every: bool) -> list[int]:
    from orrin.text.statements import statements  # slow to import

    with connected() as agent:
        found = agent.matching(words)
    if not found:
        return []
    # A bare number may have been meant as an id.
    if not every and (len(found) > 1 or len(statements(found[0].text)) > 1 or words.isdigit()):
        _confirm(found)
    return [memory.id for memory in found]


def _confirm(found: list[Memory]) -> None:
    if not sys.stdin.isatty():
        ids = ", ".join(str(memory.id) for memory in found[:20]) + ", …" * (len(found) > 20)
        raise InputError(
            f"nothing was forgotten, as more might go than you mean; use --all, or --id from: {ids}"
        )
    for line in output.memory_lines(found, whole=True):
        typer.echo(printable(line), err=True)
    with suppress(typer.Abort):
        if typer.confirm("Forget what is listed, for good?", err=True):
            return
    raise InputError("nothing was forgotten")


def _messages() -> Iterator[str]:
    is_typed = sys.stdin.isatty()
    if sys.platform != "win32" and is_typed:
        import readline  # noqa: F401 - it gives `input` its line editing
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("> " if is_typed else "").strip()).lower() not in _LEAVING:
            if line:
                yield line
