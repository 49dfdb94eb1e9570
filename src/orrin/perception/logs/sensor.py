"""Reads each watched log as it grows, and perceives the kinds of line that are new."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence

from orrin.clock import Clock
from orrin.faults import Faults
from orrin.perception.hints import Hints
from orrin.perception.logs import tail
from orrin.perception.logs.patterns import Pattern, PatternBook
from orrin.perception.logs.records import Level, Record, masked_lines, records
from orrin.perception.logs.shelf import LogShelf, family_of
from orrin.perception.troubles import Troubles
from orrin.store import Store
from orrin.text.display import shorten
from orrin.values import origins
from orrin.values.percepts import Percept, Post
from orrin.worker import UNTIL_WOKEN, Worker

_INTENSITY = {Level.INFO: 0.2, Level.WARNING: 0.45, Level.ERROR: 0.85}
_MOST_PERCEPTS = {Level.INFO: 3, Level.WARNING: 10, Level.ERROR: 50}
"""From one batch of lines. The patterns beyond these are learned all the same."""

LineListener = Callable[[str, Sequence[str]], None]
"""Is given a log's path and its new lines, masked, in the transaction that moves the cursor."""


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
        listeners: Sequence[LineListener],
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._shelf = shelf
        self._troubles = troubles
        self._hints = hints
        self._post = post
        self._listeners = listeners
        self._books: dict[str, PatternBook] = {}
        hints.add(shelf.paths())

    def step(self) -> float:
        """One batch from each log in turn, so that a torrent in one does not hold up another."""
        for path in self._hints.take():
            with self._faults.boundary(f"log {path}"):
                self._read(path)
        return UNTIL_WOKEN

    def _read(self, path: str) -> None:
        cursor = self._shelf.cursor(path)
        if cursor is None:
            return
        try:
            batch = tail.read(path, cursor)
        except FileNotFoundError:
            return  # its folder is gone, which the folder sensor reports
        except OSError as error:
            self._troubles.update(origins.of_log(path), {path: error.strerror or str(error)})
            return
        self._troubles.update(origins.of_log(path), {})
        if batch.cursor != cursor:
            self._learn(path, batch)
            self._hints.add([path])
        elif cursor == tail.Cursor():
            with self._store.transaction():
                if not os.path.lexists(path):
                    self._shelf.drop(path)

    def _learn(self, path: str, batch: tail.Batch) -> None:
        now, family = self._clock.time(), family_of(path)
        # The book is out of the cache until the store agrees with it again.
        book = self._books.pop(family, None) or PatternBook(self._shelf.patterns(family))
        seen: dict[int, Pattern] = {}
        new: dict[Level, list[Percept]] = defaultdict(list)
        for record in records(batch.lines):
            pattern = book.see(record, now)
            seen[id(pattern)] = pattern
            if pattern.count == 1 and not batch.is_history:
                new[record.level].append(_percept(path, record, pattern, now))
        lines = masked_lines(batch.lines) if self._listeners and not batch.is_history else []
        with self._store.transaction():
            self._shelf.save(family, seen.values(), book.forgotten)
            self._shelf.move_cursor(path, batch.cursor)
            for listener in self._listeners if lines else ():
                listener(path, lines)
            for level, percepts in new.items():
                for percept in percepts[: _MOST_PERCEPTS[level]]:
                    self._post(percept)
        book.forgotten.clear()
        self._books[family] = book


def _percept(path: str, record: Record, pattern: Pattern, time: float) -> Percept:
    noun = "kind of line" if record.level is Level.INFO else record.level
    quote = shorten(record.text, 400)
    return Percept(
        kind=f"log.{record.level}",
        text=f"New {noun} in {os.path.basename(path)}: {quote}",
        quote=quote,
        origin=origins.of_log(path),
        theme=f"{family_of(path)}:{pattern.key}",
        time=time,
        intensity=_INTENSITY[record.level],
        surprise=_INTENSITY[record.level],
        entities=(path,),
    )
