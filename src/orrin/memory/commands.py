"""`orrin recall`, `forget` and `rate-reply`"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.home import Home
from orrin.base.text.display import printable, shorten
from orrin.memory.operations import MemoryOperations
from orrin.notices.commands import Rating
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json
from orrin.values.memories import Memory

app = typer.Typer(rich_markup_mode=None)


def _memory_lines(memories: Iterable[Memory], *, whole: bool = False) -> Iterator[str]:
    for memory in memories:
        source = memory.speaker or memory.origin.partition(":")[2] or memory.origin
        notes = {
            f"line {memory.line}": memory.line,
            f"page {memory.page}": memory.page,
            f"under {memory.title}": memory.title,
            f"{memory.repeats:,} times": memory.repeats > 1,
            "since replaced": memory.replaced,
        }
        about = [f"{memory.time:%Y-%m-%d}", source, *(note for note in notes if notes[note])]
        yield f"Memory {memory.id}, {', '.join(about)}"
        lines = memory.text.splitlines() if whole else [shorten(memory.text, 1000)]
        yield from (f"  {line}" for line in lines if line)


_ERASED_ELSEWHERE = (
    "No memory held those words. They are erased from every other record, "
    "and the native model will be rebuilt if it may have seen them."
)


@app.command(context_settings=output.WORDS_MAY_HAVE_DASHES)
def recall(
    query: list[str],
    limit: Annotated[
        int, typer.Option("--limit", "-k", min=1, max=1000, help="How many at most.")
    ] = 10,
    as_json: Json = False,
) -> None:
    """List the memories that best match some words. Looking changes nothing."""
    with connected(up_to_date=True) as agent:
        found = agent.use(MemoryOperations).recall(" ".join(query), limit)
    output.show(found, list(_memory_lines(found)) or ["Nothing matches."], as_json=as_json)


@app.command()
def rate_reply(
    rating: Annotated[Rating, typer.Argument(case_sensitive=False)],
    decision: Annotated[int | None, typer.Option(help="The reply's; by default, the last.")] = None,
    as_json: Json = False,
) -> None:
    """Say whether a reply was useful. Orrin learns which way of answering to use."""
    with connected() as agent:
        rated = agent.use(MemoryOperations).rate_reply(decision, useful=rating is Rating.USEFUL)
    text = f"The reply of decision {rated} is rated {rating.replace('-', ' ')}."
    output.show(rated, [text], as_json=as_json)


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

    If more than one fact might go, it is all listed and you are asked first.
    """
    if bool(words) == bool(ids):
        raise InputError("give either some words or --id N")
    phrase = " ".join(words or ())
    ids = ids or _chosen(phrase, every=every)
    with connected() as agent:
        gone = agent.use(MemoryOperations).forget(ids or phrase, words=phrase)
    lines = ["Forgotten:", *_memory_lines(gone, whole=True)] if gone else [_ERASED_ELSEWHERE]
    output.show(gone, lines, as_json=as_json)
    if any((aside := Home.default().set_aside).glob("*")):
        typer.echo(printable(f"The files set aside in {aside} may still hold it."), err=True)


def _chosen(words: str, *, every: bool) -> list[int]:
    from orrin.memory.extent import Naming  # slow to import

    with connected() as agent:
        found = agent.use(MemoryOperations).matching(words)
    if not found:
        return []
    # A bare number may have been meant as an id.
    if not every and (len(found) > 1 or Naming(words).may_take_more(found[0]) or words.isdigit()):
        _confirm(found)
    return [memory.id for memory in found]


def _confirm(found: list[Memory]) -> None:
    if not sys.stdin.isatty():
        ids = ", ".join(str(memory.id) for memory in found[:20]) + ", …" * (len(found) > 20)
        raise InputError(
            f"nothing was forgotten, as more might go than you mean; use --all, or --id from: {ids}"
        )
    for line in _memory_lines(found, whole=True):
        typer.echo(printable(line), err=True)
    with suppress(typer.Abort):
        if typer.confirm("Forget what is listed, for good?", err=True):
            return
    raise InputError("nothing was forgotten")
