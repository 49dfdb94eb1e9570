"""How the commands print."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer
from pydantic_core import to_json

from orrin.text.display import count, duration, printable, shorten
from orrin.values.memories import Memory
from orrin.values.reports import Notice, Status, Watch

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_MOST_SKIPPED = 10


def show(value: object, lines: Iterable[str], *, as_json: bool) -> None:
    if as_json:
        typer.echo(to_json(value))
        return
    for line in lines:
        typer.echo(printable(line))


def notice_lines(notice: Notice) -> Iterator[str]:
    rating = {None: "", True: ", rated useful", False: ", rated not useful"}[notice.useful]
    yield f"Notice {notice.id}, {notice.time:%Y-%m-%d %H:%M:%S}, decision {notice.decision}{rating}"
    yield from (f"  {line}" for line in notice.text.splitlines())


def memory_lines(memories: Iterable[Memory], *, whole: bool = False) -> Iterator[str]:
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


def skipped_lines(status: Status) -> Iterator[str]:
    yield from (f"{each.path}: {each.reason}" for each in status.skipped[:_MOST_SKIPPED])
    if status.skipped_count > _MOST_SKIPPED:
        yield f"and {status.skipped_count - _MOST_SKIPPED:,} more"


def watch_lines(watches: Iterable[Watch]) -> Iterator[str]:
    for watch in watches:
        yield f"{watch.path} ({count(watch.files, 'file')})"
        yield from (f"  cannot read {trouble}" for trouble in watch.trouble)


def status_lines(status: Status) -> Iterator[str]:
    rows = {
        "Daemon": ["running" if status.running else "not running"],
        "Cycles": [f"{status.cycles:,}, of which {status.ignitions:,} deliberate"],
        "Memories": [f"{status.memories:,}"],
        "Recall": [status.recall],
        "To read": [count(status.unread, "document")] if status.unread else [],
        "To embed": [f"{status.unembedded:,}"] if status.unembedded else [],
        "Skipped": list(skipped_lines(status)),
        "Notices": [f"{status.notices:,}, and {status.held:,} held back"],
        "LLM calls": [f"{status.llm_calls:,}"],
        "Native": [status.native],
        "Closed": [f"{duration(status.closed_seconds)} in all"] if status.closed_seconds else [],
        "Paused": [status.paused] if status.paused else [],
        "Signals": [", ".join(f"{name} {level:.2f}" for name, level in status.signals.items())],
        "Demands": [", ".join(f"{name} {level:.2f}" for name, level in status.demands.items())],
        "Watching": list(watch_lines(status.watches)) or ["nothing; try `orrin watch PATH`"],
        "Faults": [f"{f.where}, {count(f.count, 'time')}: {f.error}" for f in status.faults],
    }
    for title, lines in rows.items():
        for index, line in enumerate(lines):
            yield f"{'' if index else title:<11}{line}"
