"""How the commands print."""

from collections.abc import Iterable, Iterator

import typer
from pydantic_core import to_json

from orrin.text.display import count, duration, printable
from orrin.values.reports import Notice, Status, Watch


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


def watch_lines(watches: Iterable[Watch]) -> Iterator[str]:
    for watch in watches:
        yield f"{watch.path} ({count(watch.files, 'file')})"
        yield from (f"  cannot read {trouble}" for trouble in watch.trouble)


def status_lines(status: Status) -> Iterator[str]:
    rows = {
        "Daemon": ["running" if status.running else "not running"],
        "Cycles": [f"{status.cycles:,}, of which {status.ignitions:,} deliberate"],
        "Memories": [f"{status.memories:,}"],
        "To read": [count(status.unread, "document")] if status.unread else [],
        "Notices": [f"{status.notices:,}, and {status.held:,} held back"],
        "LLM calls": [f"{status.llm_calls:,}"],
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
