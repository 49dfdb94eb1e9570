"""`agent.feed`"""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Annotated

from pydantic import AwareDatetime, Field

from orrin.base.text.display import shorten
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.dashboard.types import Absence, Now, Overview, Turn
from orrin.goals.model import Aim, Goal
from orrin.goals.types import GoalKind, GoalReport
from orrin.values.functions import HOLD
from orrin.values.outcomes import EffectKind
from orrin.values.reports import Notice

if TYPE_CHECKING:
    from orrin.dashboard.wiring import DashboardFeature
    from orrin.goals.wiring import GoalsFeature
    from orrin.incidents.wiring import IncidentsFeature
    from orrin.memory.wiring import MemoryFeature
    from orrin.senses.files.wiring import FilesFeature

MOST_THOUGHTS = 60
_QUOTED = 300

HowMany = Annotated[int, Field(ge=1, le=1000)]


class Feed(Operations):
    """What has been thought, said and told lately."""

    _dashboard: "FeatureRef[DashboardFeature]" = FeatureRef("dashboard")
    _memory: "FeatureRef[MemoryFeature]" = FeatureRef("memory")
    _goals: "FeatureRef[GoalsFeature]" = FeatureRef("goals")
    _incidents: "FeatureRef[IncidentsFeature]" = FeatureRef("incidents")
    _files: "FeatureRef[FilesFeature]" = FeatureRef("senses.files")

    def mark_as_demo(self) -> None:
        self._dashboard.is_demo = True

    @operation("GET overview", seen=AwareDatetime | None)
    def overview(self, seen: datetime | None = None) -> Overview:
        clock = self._core.clock
        return Overview(
            time=clock.now(),
            zone=str(clock.zone),
            unseen=self._core.notices.count(since=clock.timestamp(seen), held=False) if seen else 0,
            paused=self._core.telemetry.host.paused,
            demo=self._dashboard.is_demo,
            incidents=self._incidents.repository.count_open(),
        )

    @operation("GET now")
    def now(self, notices: HowMany = 20, turns: HowMany = 20) -> Now:
        with self._core.store.transaction():
            told, held = (self._core.notices.latest(notices, held=each) for each in (False, True))
            holds = {each.id: self._core.decisions.find(each.decision) for each in held}
            return Now(
                thoughts=self._core.decisions.thoughts(0, MOST_THOUGHTS)[::-1],
                turns=list(self._turns(turns)),
                notices=told,
                held=held,
                watched=list(self._files.watches.roots()),
                unread=len(self._memory.library),
                reasons={
                    id_: each.reason for id_, each in holds.items() if each and each.chosen == HOLD
                },
                snoozed=self._snoozed([*told, *held]),
            )

    @operation("GET away", since=AwareDatetime, until=AwareDatetime | None)
    def away(self, since: datetime, until: datetime | None = None) -> Absence:
        """What happened between two times. Without `until`, up to now."""
        start = self._core.clock.timestamp(since)
        end = max(self._core.clock.timestamp(until), start) if until else inf

        def within(count_since: Callable[[float], int]) -> int:
            return count_since(start) - count_since(end)

        with self._core.store.transaction():
            return Absence(
                since=since,
                notices=within(partial(self._core.notices.count, held=False)),
                held=within(partial(self._core.notices.count, held=True)),
                thoughts=within(self._core.decisions.count_thoughts),
                goals_met=within(partial(self._core.ledger.count, EffectKind.GOAL)),
            )

    @operation("POST notices/{notice}/snooze")
    def snooze(self, notice_id: int, when: str) -> GoalReport:
        """Set a reminder that brings a notice back."""
        notice = self._core.notices.get(notice_id)
        manager = self._goals.manager
        if goal := self._reminder_behind(notice):
            return manager.report(manager.repeat(goal, notice.time.timestamp(), [when]))
        aim = Aim(kind=GoalKind.REMINDER, text=f"of “{shorten(_gist(notice.text), _QUOTED)}”")
        return manager.report(manager.bring_back(self._subject_of(notice), aim, [when]))

    def _reminder_behind(self, notice: Notice) -> Goal | None:
        decision = self._core.decisions.find(notice.decision)
        id_ = decision.percepts[0].goal if decision and decision.percepts else None
        goal = self._goals.repository.find(id_) if id_ else None
        return goal if goal and goal.aim.kind is GoalKind.REMINDER else None

    def _subject_of(self, notice: Notice) -> str:
        if goal := self._reminder_behind(notice):
            return self._goals.manager.subject_of(goal, notice.time.timestamp())
        return f"notice {notice.id}"

    def _snoozed(self, notices: Iterable[Notice]) -> dict[int, datetime]:
        due = {goal.brings_back: goal.upcoming for goal in self._goals.repository.snoozes()}
        times = {each.id: due.get(self._subject_of(each)) for each in notices} if due else {}
        return {id_: self._core.clock.local(time) for id_, time in times.items() if time}

    def _turns(self, limit: int) -> Iterator[Turn]:
        for reply in self._core.replies.latest(limit):
            if decision := self._core.decisions.find(reply.decision):
                yield Turn(
                    said=decision.said,
                    reply=reply.text,
                    time=decision.time,
                    decision=decision.id,
                    sources=self._memory.memories.get(reply.sources),
                )


def _gist(text: str) -> str:
    """The first line, unless that only heads a list."""
    first = text.partition("\n")[0]
    return text if first.endswith(":") else first
