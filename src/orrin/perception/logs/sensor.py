"""Reads each watched log as it grows, and listens for the regular lines that stop."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from orrin.clock import MINUTE, Clock
from orrin.faults import Faults
from orrin.perception.hints import Hints
from orrin.perception.logs import tail
from orrin.perception.logs.events import Event
from orrin.perception.logs.patterns import PatternBook
from orrin.perception.logs.reader import Age, Harvest, LogReader
from orrin.perception.logs.records import Parser, masked_lines
from orrin.perception.logs.shelf import LogShelf, family_of
from orrin.perception.logs.silence import LISTEN_EVERY, Uptime
from orrin.perception.logs.stamps import Calendar
from orrin.perception.troubles import Troubles
from orrin.store import Checkpoints, Store
from orrin.values import origins
from orrin.values.percepts import IMPORTANT, REPORTABLE, Happening, Percept, Post
from orrin.worker import UNTIL_WOKEN, Worker

LineListener = Callable[[str, Sequence[str]], None]
"""Is given a log's path and its new lines, masked, in the transaction that moves the cursor."""

ECHOES_FOR = 10 * MINUTE
"""What was just reported of one log is no more news when another log says the same."""

_LINES_A_STEP = 10_000


@dataclass(frozen=True, slots=True)
class _Reading:
    path: str
    batch: tail.Batch
    event: Event
    harvest: Harvest


class LogSensor(Worker):
    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        faults: Faults,
        shelf: LogShelf,
        troubles: Troubles,
        hints: Hints,
        post: Post,
        witness: Callable[[Sequence[Happening]], None],
        listeners: Sequence[LineListener],
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._shelf = shelf
        self._troubles = troubles
        self._hints = hints
        self._post = post
        self._witness = witness
        self._listeners = listeners
        self._checkpoints = Checkpoints(store)
        self._uptime = self._checkpoints.restore("logs", Uptime)
        self._parser = Parser()
        self._books: dict[str, PatternBook] = {}
        self._erasures = shelf.erasures
        self._waiting: dict[str, None] = dict.fromkeys(shelf.paths())
        self._behind: set[str] = set()
        self._reported: dict[tuple[str, str], tuple[str, float]] = {}

    def step(self) -> float:
        """One batch from each log in turn, so that a torrent in one does not hold up another.

        What the logs bring is posted together, so that the loop can bind it.
        """
        if self._erasures != self._shelf.erasures:
            self._erasures, self._books = self._shelf.erasures, {}
        if self._uptime.tick(self._clock.time()):
            self._behind = set(self._shelf.paths())
        self._waiting |= dict.fromkeys([*self._hints.take(), *sorted(self._behind)])
        self._waiting |= dict.fromkeys(self._overdue().values())  # a hint may have been missed
        readings = list(self._read_waiting())
        with self._store.transaction():
            percepts = [percept for reading in readings for percept in self._commit(reading)]
            if not self._behind:
                percepts += self._listen()
            self._report(percepts)
            self._checkpoints.save()
        if self._waiting:
            return 0.0
        return LISTEN_EVERY if self._shelf.has_logs() else UNTIL_WOKEN

    def _read_waiting(self) -> Iterator[_Reading]:
        lines = 0
        for path in list(self._waiting):
            del self._waiting[path]
            reading = None
            with self._faults.boundary(f"log {path}"):
                if batch := self._next_batch(path):
                    reading = self._learn(path, batch)
            if reading is None:
                self._behind.discard(path)
                continue
            self._waiting[path] = None
            yield reading
            if (lines := lines + len(reading.batch.lines)) >= _LINES_A_STEP:
                return

    def _next_batch(self, path: str) -> tail.Batch | None:
        cursor = self._shelf.cursor(path)
        if cursor is None:
            return None
        try:
            batch = tail.read(path, cursor)
        except FileNotFoundError:
            return None  # its folder is gone, which the folder sensor reports
        except OSError as error:
            self._troubles.update(origins.of_log(path), {path: error.strerror or str(error)})
            return None
        self._troubles.update(origins.of_log(path), {})
        if batch.cursor == cursor == tail.Cursor():
            with self._store.transaction():
                if not os.path.lexists(path):
                    self._shelf.drop(path)
        return batch if batch.cursor != cursor else None

    def _learn(self, path: str, batch: tail.Batch) -> _Reading:
        """A new line happens now, whatever its stamp says. Only history is dated by its stamps."""
        family, uptime = family_of(path), self._uptime
        book = self._book(family)
        del self._books[family]  # a fault must not leave it half taught
        reader = LogReader(path, book, self._shelf.event(path), self._parser)
        age = Age.HISTORY if batch.is_history else Age.BACKLOG if path in self._behind else Age.LIVE
        time, calendar = uptime.last, Calendar(self._clock.zone, uptime.last)
        for record in filter(None, map(reader.parse, batch.lines)):
            if batch.is_history and record.stamp:
                time = min(calendar.time_of(record.stamp) or time, uptime.last)
            reader.take(record, time, time - uptime.closed, age)
        self._books[family] = book
        return _Reading(path, batch, reader.event, reader.harvest())

    def _book(self, family: str) -> PatternBook:
        if family not in self._books:
            self._books[family] = PatternBook(self._shelf.patterns(family))
        return self._books[family]

    def _commit(self, reading: _Reading) -> list[Percept]:
        path, batch = reading.path, reading.batch
        self._save(family_of(path), reading.harvest)
        self._shelf.move_cursor(path, batch.cursor, reading.event)
        if batch.is_history:
            self._store.flush()  # unlike later lines, it would not be known for history again
        self._witness(reading.harvest.happenings)
        if self._listeners and batch.lines and not batch.is_history:
            lines = masked_lines(batch.lines)
            for listener in self._listeners:
                with self._faults.boundary("log listener"), self._store.transaction():
                    listener(path, lines)
        return reading.harvest.percepts

    def _save(self, family: str, harvest: Harvest) -> None:
        book = self._book(family)
        forgotten = [pattern for pattern in book.forgotten if pattern.id not in book.patterns]
        self._shelf.save(family, harvest.changed.values(), forgotten)
        book.forgotten.clear()

    def _overdue(self) -> dict[str, str]:
        """For each family with a line that is overdue, its latest log."""
        families = self._shelf.overdue_families(self._uptime.running)
        latest = {family_of(path): path for path in self._shelf.paths()} if families else {}
        return {family: latest.get(family, family) for family in families}

    def _listen(self) -> Iterator[Percept]:
        for family, path in self._overdue().items():
            reader = LogReader(path, self._book(family), Event(), self._parser)
            reader.listen(self._uptime.last, self._uptime.running)
            harvest = reader.harvest()
            self._save(family, harvest)
            if self._shelf.cursor(path):  # a log that is no longer watched is not missed
                yield from harvest.percepts

    def _report(self, percepts: Sequence[Percept]) -> None:
        now = self._uptime.last
        before = {k: v for k, v in self._reported.items() if 0 <= now - v[1] < ECHOES_FOR}
        self._reported = dict(before)
        for percept in percepts:
            if percept.intensity >= IMPORTANT:
                matter = (percept.kind, percept.entities[-1])
                self._reported[matter] = (percept.origin, now)
                if matter in before and before[matter][0] != percept.origin:
                    percept = replace(percept, intensity=REPORTABLE, surprise=0.0)
            self._post(percept)
