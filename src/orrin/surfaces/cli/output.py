"""How the commands print."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer
from pydantic_core import to_json

from orrin.base.errors import InputError
from orrin.base.text.display import count, printable
from orrin.values.reports import Notice, Watch

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
WORDS_MAY_HAVE_DASHES = {"ignore_unknown_options": True}


def show(value: object, lines: Iterable[str], *, as_json: bool) -> None:
    if as_json:
        typer.echo(to_json(value))
        return
    for line in lines:
        typer.echo(printable(line))


def has_no_subcommand(context: typer.Context) -> bool:
    """For a command that lists by itself. Its own options would be lost on a subcommand."""
    if context.invoked_subcommand and any(context.params.values()):
        raise InputError(f"put the options after `{context.invoked_subcommand}`")
    return not context.invoked_subcommand


def notice_lines(notice: Notice) -> Iterator[str]:
    rating = {None: "", True: ", rated useful", False: ", rated not useful"}[notice.useful]
    yield f"Notice {notice.id}, {notice.time:%Y-%m-%d %H:%M:%S}, decision {notice.decision}{rating}"
    yield from (f"  {line}" for line in notice.text.splitlines())


def watch_lines(watches: Iterable[Watch]) -> Iterator[str]:
    for watch in watches:
        yield f"{watch.path} ({count(watch.files, 'file')})"
        yield from (f"  cannot read {trouble}" for trouble in watch.trouble)
