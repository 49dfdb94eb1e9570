"""`agent.feed`"""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from math import inf

from orrin.goals.model import Aim
from orrin.runtime.services import Services
from orrin.text.display import shorten
from orrin.values.goals import GoalKind, GoalReport
from orrin.values.outcomes import EffectKind
from orrin.values.rooms import Absence, Now, Overview, Turn

MOST_THOUGHTS = 60
MOST_TURNS = 20
_QUOTED = 300


class Feed:
    """What has been thought, said and told lately."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._core = services.core

    def overview(self, seen: datetime | None = None) -> Overview:
        clock = self._core.clock
        return Overview(
            time=clock.now(),
            zone=str(clock.zone),
            unseen=self._core.notices.count(since=clock.timestamp(seen), held=False) if seen else 0,
            paused=self._core.telemetry.host.paused,
        )

    def now(self, notices: int = 20) -> Now:
        with self._core.store.transaction():
            return Now(
                thoughts=self._core.decisions.thoughts(0, MOST_THOUGHTS)[::-1],
                turns=list(self._turns()),
                notices=self._core.notices.latest(notices, held=False),
                held=self._core.notices.latest(notices, held=True),
                watched=list(self._services.folders.watches.roots()),
                unread=len(self._services.memory.library),
            )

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

    def snooze(self, notice_id: int, when: str) -> GoalReport:
        """Set a reminder that brings a notice back."""
        notice = self._core.notices.get(notice_id)
        decision = self._core.decisions.find(notice.decision)
        id_ = decision.percepts[0].goal if decision and decision.percepts else None
        goal = self._services.goals.book.find(id_) if id_ else None
        desk = self._services.goals.desk
        if goal and goal.aim.kind is GoalKind.REMINDER:
            return desk.report(desk.repeat(goal, notice.time.timestamp(), [when]))
        aim = Aim(kind=GoalKind.REMINDER, text=f"of “{shorten(_gist(notice.text), _QUOTED)}”")
        return desk.report(desk.bring_back(f"notice {notice.id}", aim, [when]))

    def _turns(self) -> Iterator[Turn]:
        for reply in self._core.replies.latest(MOST_TURNS):
            if decision := self._core.decisions.find(reply.decision):
                yield Turn(
                    said=decision.said,
                    reply=reply.text,
                    time=decision.time,
                    decision=decision.id,
                    sources=self._services.memory.memories.get(reply.sources),
                )


def _gist(text: str) -> str:
    """The first line, unless that only heads a list."""
    first = text.partition("\n")[0]
    return text if first.endswith(":") else first
