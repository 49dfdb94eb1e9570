"""Learns each watched table as it grows, and perceives the values that depart from it."""

from dataclasses import dataclass, replace
from math import inf

from orrin.base.clock import HOUR, Clock
from orrin.base.errors import InputError
from orrin.base.store import Store
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.faults import Faults
from orrin.senses.hints import Hints
from orrin.senses.series.monitor import Monitor
from orrin.senses.tables import following, growth
from orrin.senses.tables.repository import Place, TableRepository, owner_of
from orrin.senses.unreadable import UnreadablePaths
from orrin.values import origins
from orrin.values.percepts import Percept, Post

SAVE_EVERY = HOUR
"""What is learned is large, so it is saved seldom. After a crash the rows since are read again."""

BUDGET = 100_000
"""Values learned in one step."""


@dataclass(slots=True)
class _Table:
    id: int
    place: Place
    saved: Place


class TableSensor(Worker):
    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        faults: Faults,
        repository: TableRepository,
        learner: Monitor,
        troubles: UnreadablePaths,
        hints: Hints,
        post: Post,
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._repository = repository
        self._learner = learner
        self._troubles = troubles
        self._hints = hints
        self._post = post
        self._tables: dict[str, _Table] = {}
        self._save_at: float | None = None
        self._overdue_at = inf
        """No table is overdue before then."""
        hints.add(repository.paths())

    def step(self) -> float:
        """All that has changed is read before anything is posted, so that it can be grouped."""
        learned = 0
        for path in self._hints.take():
            if learned >= BUDGET:
                self._hints.add([path])
                continue
            with self._faults.boundary(f"table {path}") as boundary:
                learned += self._look_at(path)
            if boundary.error:
                self._unload(path)
        percepts, now = self._learner.take_percepts(), self._clock.monotonic()
        if now >= self._overdue_at and learned < BUDGET:
            percepts += self._stopped(now)
        if percepts or (self._save_at is not None and now >= self._save_at):
            with self._store.transaction():
                self.close()
                for percept in percepts:
                    self._post(percept)
        due = min(self._overdue_at, inf if self._save_at is None else self._save_at)
        return UNTIL_WOKEN if due == inf else max(due - now, 0.0)

    def close(self) -> None:
        self._save_at = None
        with self._store.transaction():
            for path, table in self._tables.items():
                if table.place != table.saved and self._repository.id_of(path) == table.id:
                    self._learner.save(origins.of_file(path))
                    self._repository.save(table.id, table.place)
                    table.saved = table.place

    def _stopped(self, now: float) -> list[Percept]:
        """If one is overdue, those that are about to be are told with it."""
        stopped = {}
        soon = now + growth.ONE_ARRIVAL if self._first_overdue() <= now else now
        for path, table in list(self._tables.items()):
            place = table.place
            if soon >= growth.overdue_at(place.growth) and self._table(path) is table:
                table.place = replace(place, growth=replace(place.growth, is_told=True))
                stopped[path] = place.last_time or 0.0
        self._overdue_at = self._first_overdue()
        return [growth.stopped(stopped, self._clock)] if stopped else []

    def _first_overdue(self) -> float:
        return min((growth.overdue_at(t.place.growth) for t in self._tables.values()), default=inf)

    def _look_at(self, path: str) -> int:
        if not (table := self._table(path)):
            return 0
        before, learned = table.place, 0
        try:
            self._survey(path, table)
            learned = self._read(path, table)
        except FileNotFoundError:
            return 0  # the folder sensor reports that
        except (OSError, InputError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            self._troubles.update(owner_of(path), {path: reason})
        else:
            if table.place != before:
                self._troubles.update(owner_of(path), {})
        self._overdue_at = min(self._overdue_at, growth.overdue_at(table.place.growth))
        if table.place != before and self._save_at is None:
            self._save_at = self._clock.monotonic() + SAVE_EVERY
        return learned

    def _survey(self, path: str, table: _Table) -> None:
        signature = following.signature_of(path)
        if following.needs_survey(table.place, signature):
            earlier = table.place.layout
            table.place = replace(
                table.place, layout=None, surveyed=(signature.size, signature.modified)
            )
            layout = following.layout_of(path, earlier, self._clock)
            table.place = replace(table.place, layout=layout)
            with self._store.transaction():
                if self._repository.id_of(path) == table.id:
                    self._repository.on_survey(path, signature, holds_series=layout is not None)

    def _read(self, path: str, table: _Table) -> int:
        if not (layout := table.place.layout):
            return 0
        gain = following.read(path, table.place, layout, self._clock)
        if gain.place != table.place:
            table.place = gain.place
            self._hints.add([path])
        origin = origins.of_file(path)
        for row in gain.rows:
            self._learner.see_row(origin, row.values, row.time, quietly=gain.is_history)
        if gain.rows and not gain.is_history:
            grown = growth.grown(table.place.growth, self._clock.monotonic())
            table.place = replace(table.place, growth=grown)
        return len(gain.rows) * len(layout.columns)

    def _table(self, path: str) -> _Table | None:
        with self._store.transaction():
            id_ = self._repository.id_of(path)
            if path in self._tables and self._tables[path].id != id_:
                self._unload(path)
            if id_ is not None and path not in self._tables:
                place = self._repository.place(id_)
                # Whatever writes the table may have been off for as long as Orrin was.
                place = replace(place, growth=replace(place.growth, last=self._clock.monotonic()))
                self._tables[path] = _Table(id_, place, saved=place)
        return self._tables.get(path)

    def _unload(self, path: str) -> None:
        self._tables.pop(path, None)
        self._learner.unload(origins.of_file(path))
