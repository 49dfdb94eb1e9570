"""`agent.archive`"""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from orrin.facades.goals import Goals
from orrin.runtime.services import Services
from orrin.values.ids import LARGEST_ID
from orrin.values.memories import MemoryKind
from orrin.values.rooms import Day, GoalPage, MemoryPage, Sieve, TimelinePage

PAGE = 40
_DAYS = 30


class Archive:
    """Decisions, memories and goals, a page at a time and newest first. `before` is an id."""

    def __init__(self, services: Services, goals: Goals) -> None:
        self._core = services.core
        self._memory = services.memory
        self._book = services.goals.book
        self._goals = goals

    def decisions(
        self, sieve: Sieve = Sieve.ALL, *, before: int | None = None, until: date | None = None
    ) -> TimelinePage:
        """With `until`, the page starts at the end of that day."""
        decisions = self._core.decisions
        if before is None and until is not None:
            before = decisions.last_before(self._at(until, time.max)) + 1
        entries = decisions.entries(sieve, PAGE + 1, before or LARGEST_ID)
        today = self._core.clock.now().date()
        dates = [today + timedelta(days=n) for n in range(1 - _DAYS, 2)]
        return TimelinePage(
            entries=entries[:PAGE],
            older=_older([entry.decision for entry in entries]),
            days=[
                Day(day, decisions.count_between(self._at(day), self._at(after)))
                for day, after in pairwise(dates)
            ],
        )

    def memories(self, kind: MemoryKind | None = None, *, before: int | None = None) -> MemoryPage:
        found = self._memory.memories.before(before or LARGEST_ID, kind, PAGE + 1)
        return MemoryPage(
            memories=found[:PAGE],
            older=_older([memory.id for memory in found]),
            total=len(self._memory.memories),
            recall=self._memory.model.state(),
        )

    def goals(self, *, closed: bool = False, before: int | None = None) -> GoalPage:
        with self._core.store.transaction():
            found = self._book.before(before or LARGEST_ID, PAGE + 1, closed=closed)
            ids = [goal.id for goal in found]
            return GoalPage(goals=[self._goals.get(id_) for id_ in ids[:PAGE]], older=_older(ids))

    def _at(self, day: date, moment: time = time.min) -> float:
        return datetime.combine(day, moment, self._core.clock.zone).timestamp()


def _older(ids: Sequence[int]) -> int | None:
    return ids[PAGE - 1] if len(ids) > PAGE else None
