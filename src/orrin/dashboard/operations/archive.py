"""`agent.archive`"""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from orrin.base.ids import LARGEST_ID
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.dashboard.types import Day, GoalPage, IncidentPage, MemoryPage, TimelinePage
from orrin.values.insight import Sieve
from orrin.values.memories import MemoryKind

if TYPE_CHECKING:
    from orrin.goals.wiring import GoalsFeature
    from orrin.incidents.wiring import IncidentsFeature
    from orrin.memory.wiring import MemoryFeature

Before = Annotated[int | None, Field(gt=0, le=LARGEST_ID, description="A page's `older`.")]

PAGE = 40
_DAYS = 30


class Archive(Operations):
    """What is kept, a page at a time and newest first. `before` is an id."""

    _memory: "FeatureRef[MemoryFeature]" = FeatureRef("memory")
    _goals: "FeatureRef[GoalsFeature]" = FeatureRef("goals")
    _incidents: "FeatureRef[IncidentsFeature]" = FeatureRef("incidents")

    @operation("GET archive/decisions")
    def decisions(
        self,
        sieve: Sieve = Sieve.ALL,
        *,
        before: Before = None,
        until: date | None = None,
        words: Annotated[str, Field(max_length=200)] = "",
    ) -> TimelinePage:
        """With `until`, the page starts at the end of that day."""
        decisions = self._core.decisions
        if before is None and until is not None:
            before = decisions.last_before(self._at(until, time.max)) + 1
        entries = decisions.entries(sieve, PAGE + 1, before or LARGEST_ID, words)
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

    @operation("GET archive/memories")
    def memories(self, kind: MemoryKind | None = None, *, before: Before = None) -> MemoryPage:
        found = self._memory.memories.before(before or LARGEST_ID, kind, PAGE + 1)
        return MemoryPage(
            memories=found[:PAGE],
            older=_older([memory.id for memory in found]),
            total=len(self._memory.memories),
            recall=self._memory.model.state(),
        )

    @operation("GET archive/goals")
    def goals(self, *, closed: bool = False, before: Before = None) -> GoalPage:
        with self._core.store.transaction():
            found = self._goals.repository.before(before or LARGEST_ID, PAGE + 1, closed=closed)
            ids = [goal.id for goal in found]
            reports = list(map(self._goals.manager.report, found[:PAGE]))
            return GoalPage(goals=reports, older=_older(ids))

    @operation("GET archive/incidents")
    def incidents(self, *, before: Before = None) -> IncidentPage:
        """Those that are over."""
        found = self._incidents.repository.closed_before(before or LARGEST_ID, PAGE + 1)
        older = _older([each.id for each in found])
        return IncidentPage(closed=self._incidents.reports(found[:PAGE]), older=older)

    def _at(self, day: date, moment: time = time.min) -> float:
        return datetime.combine(day, moment, self._core.clock.zone).timestamp()


def _older(ids: Sequence[int]) -> int | None:
    return ids[PAGE - 1] if len(ids) > PAGE else None
