"""How a replay is shown: events on standard output, and a progress bar on standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

import typer

from orrin.base import codec
from orrin.base.text.display import count, printable
from orrin.incidents.commands import summary
from orrin.incidents.types import Incident
from orrin.replay.stage import Told, Traced

if TYPE_CHECKING:
    from rich.progress import Progress

_VISIBLE_PROGRESS = 0.002


class Screening:
    def __init__(self, name: str, *, as_json: bool, trace: bool) -> None:
        self.notices: list[Told] = []
        self.listeners: list[Callable[[Traced], None]] = []
        """Each is told the pattern of every line of a log."""
        self._as_json = as_json
        self._trace = trace
        self._lines = 0
        self._shown = 0.0
        has_bar = sys.stderr.isatty() and not (trace and sys.stdout.isatty())
        self._bar = _progress_bar(name) if has_bar else None

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        sys.stdout.flush()
        if not (error or self._as_json):
            typer.echo(f"{count(len(self.notices), 'notice')} from {count(self._lines, 'line')}.")

    def told(self, notice: Told) -> None:
        self.notices.append(notice)
        with self._bar_hidden():
            if self._as_json:
                time = notice.time.isoformat()
                _emit(event="notice", line=notice.line, time=time, text=notice.text)
            else:
                heading = f"{notice.time:%Y-%m-%d %H:%M:%S}, line {notice.line:,}"
                typer.secho(heading, fg="yellow")
                for line in printable(notice.text).splitlines():
                    typer.echo(f"  {line}")
            sys.stdout.flush()

    def list_incidents(self, incidents: Sequence[Incident]) -> None:
        with self._bar_hidden():
            for incident in incidents:
                if self._as_json:
                    _emit(event="incident", **json.loads(codec.dump(incident)))
                else:
                    typer.echo(printable("\n".join(summary(incident))))

    def traced(self, record: Traced) -> None:
        for listener in self.listeners:
            listener(record)
        if self._trace and self._as_json:
            _emit(event="record", line=record.line, pattern=record.pattern)
        elif self._trace:
            typer.echo(printable(f"line {record.line:,}: pattern {record.pattern}"))

    def progressed(self, line: int, share: float) -> None:
        self._lines = max(self._lines, line)
        if self._bar and share >= self._shown + _VISIBLE_PROGRESS:
            self._shown = share
            self._bar.update(self._bar.task_ids[0], completed=share)

    @contextmanager
    def _bar_hidden(self) -> Iterator[None]:
        in_the_way = self._bar if sys.stdout.isatty() else None
        if in_the_way:
            in_the_way.stop()
        yield
        if in_the_way:
            in_the_way.start()


def _progress_bar(name: str) -> "Progress":
    from rich import progress  # slow to import
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(printable(name), total=1.0)
    return bar


def _emit(**event: object) -> None:
    sys.stdout.write(json.dumps(event) + "\n")
