"""`agent.learning`"""

from dataclasses import replace
from typing import TypeVar

from orrin.runtime.core import Core
from orrin.selection.lessons import Lessons
from orrin.values.rooms import LearningReport, LedgerEntry, Lesson
from orrin.world.rules.model import CausalModel

T = TypeVar("T", Lesson, LedgerEntry)

_LISTED = 30


class Learning:
    def __init__(self, core: Core, lessons: Lessons, causes: CausalModel) -> None:
        self._decisions = core.decisions
        self._ledger = core.ledger
        self._clock = core.clock
        self._lessons = lessons
        self._causes = causes

    def report(self) -> LearningReport:
        return LearningReport(
            from_you=self._explained(self._lessons.latest(_LISTED, verdict=True)),
            from_experience=self._explained(self._lessons.latest(_LISTED, verdict=False)),
            rules=self._causes.regularities(),
            ledger=self._explained(self._ledger.latest(_LISTED, self._clock.zone)),
        )

    def _explained(self, records: list[T]) -> list[T]:
        """The words are kept only with the decision, where forgetting reaches them."""
        found = ((each, self._decisions.find(each.decision)) for each in records)
        return [replace(each, about=kept.subject) if kept else each for each, kept in found]
