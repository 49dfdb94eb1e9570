"""Reads each watched log as it grows, and listens for the regular lines that stop."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from orrin.base.clock import Clock
from orrin.base.store import Store
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.faults import Faults
from orrin.senses.hints import Hints
from orrin.senses.logs import tail
from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.learning import Lesson, LineLearner
from orrin.senses.logs.reader import Age
from orrin.senses.logs.repository import LogRepository
from orrin.senses.logs.silence import LISTEN_EVERY
from orrin.senses.unreadable import UnreadablePaths
from orrin.values import origins

UNFINISHED_WAIT = 3.0
"""Seconds that a last line may stand without its end: a dying program may never write one."""

_LINES_A_STEP = 10_000


class LogSensor(Worker):
    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        faults: Faults,
        repository: LogRepository,
        troubles: UnreadablePaths,
        hints: Hints,
        learner: LineLearner,
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._repository = repository
        self._troubles = troubles
        self._hints = hints
        self._learner = learner
        self._waiting: dict[str, None] = dict.fromkeys(repository.paths())
        self._behind: set[str] = set()
        self._unfinished: dict[str, tuple[str, float]] = {}
        """By path: such a line, and when its wait ends."""

    def step(self) -> float:
        """One batch from each log in turn, so that a torrent in one does not hold up another.

        What the logs bring is posted together, so that the loop can bind it.
        """
        learner, repository = self._learner, self._repository
        if learner.begin():
            self._behind = set(repository.paths())
        self._waiting |= dict.fromkeys([*self._hints.take(), *sorted(self._behind)])
        overdue = filter(None, learner.overdue(repository.paths).values())
        self._waiting |= dict.fromkeys(overdue)  # a hint may have been missed
        now = self._clock.monotonic()
        self._waiting |= {path: None for path, (_, due) in self._unfinished.items() if due <= now}
        readings = list(self._read_waiting())
        with self._store.transaction():
            percepts = []
            for cursor, lesson in readings:
                repository.move_cursor(lesson.path, cursor, lesson.event)
                percepts += learner.keep(lesson)
            if not self._behind:
                percepts += learner.listen(repository.paths)
            learner.finish(percepts)
        if self._waiting:
            return 0.0
        pause = LISTEN_EVERY if repository.has_logs() else UNTIL_WOKEN
        return min([pause, *(max(due - now, 0.0) for _, due in self._unfinished.values())])

    def _read_waiting(self) -> Iterator[tuple[tail.Cursor, Lesson]]:
        lines = 0
        for path in list(self._waiting):
            del self._waiting[path]
            reading = None
            with self._faults.boundary(f"log {path}"):
                if batch := self._next_batch(path):
                    reading = batch.cursor, self._learn(path, batch)
                    lines += len(batch.lines)
            if reading is None:
                self._behind.discard(path)
                continue
            self._waiting[path] = None
            yield reading
            if lines >= _LINES_A_STEP:
                return

    def _next_batch(self, path: str) -> tail.Batch | None:
        cursor, waiting = self._repository.cursor(path), self._unfinished.pop(path, None)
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
                    self._repository.drop(path)
        if batch.cursor != cursor:
            return replace(batch, unfinished="")
        return batch if batch.unfinished and self._has_waited(path, batch, waiting) else None

    def _has_waited(self, path: str, batch: tail.Batch, waiting: tuple[str, float] | None) -> bool:
        """A line that keeps growing, as a progress bar does, is looked at once in each wait."""
        now = self._clock.monotonic()
        if self._repository.event(path).unfinished.part_of(batch.unfinished) == batch.unfinished:
            return False
        due = waiting[1] if waiting and batch.unfinished.startswith(waiting[0]) else None
        if due is None or due > now:
            self._unfinished[path] = batch.unfinished, due or now + UNFINISHED_WAIT
        return due is not None and due <= now

    def _learn(self, path: str, batch: tail.Batch) -> Lesson:
        event, age = self._repository.event(path), Age.BACKLOG if path in self._behind else Age.LIVE
        if batch.unfinished:
            return self._learner.learn(
                path, [Line(batch.unfinished)], event, age, is_unfinished=True
            )
        numbers = count(batch.first_number, step=bool(batch.first_number))
        lines = [Line(text, "", None, n) for text, n in zip(batch.lines, numbers, strict=False)]
        return self._learner.learn(path, lines, event, Age.HISTORY if batch.is_history else age)
