"""`agent.brain` and `agent.learning`"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, TypeVar

from pydantic import Field

from orrin.base.clock import DAY, HOUR
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.dashboard.types import BrainReport, CognitionReport, FunctionReport, LearningReport
from orrin.values.decisions import TERMS
from orrin.values.insight import LedgerEntry, Lesson, Sieve, Use

if TYPE_CHECKING:
    from orrin.dashboard.wiring import DashboardFeature
    from orrin.senses.logs.wiring import LogsFeature

_LISTED = 6


class Brain(Operations):
    """The loop's state, and what its functions have done and cost."""

    _dashboard: "FeatureRef[DashboardFeature]" = FeatureRef("dashboard")

    @operation("GET brain")
    def report(self, span: Annotated[float, Field(gt=0, le=DAY)] = HOUR) -> BrainReport:
        """`span` is how many seconds back the chart goes."""
        decisions, now = self._core.decisions, self._core.clock.time()
        tally = self._core.telemetry.heartbeat.tally
        return BrainReport(
            cycles=tally.cycles,
            pause=tally.pause,
            quiet_for=tally.quiet_for,
            latest=next((decisions.get(each.id) for each in decisions.recent(1)), None),
            situations=decisions.entries(Sieve.SITUATIONS, _LISTED),
            ignitions=decisions.entries(Sieve.IGNITIONS, _LISTED),
            chart=self._dashboard.vitals.chart(now - span, now),
        )

    @operation("GET why/terms")
    def terms(self) -> dict[str, str]:
        """What each term of a decision's scores means."""
        return TERMS

    @operation("GET cognition")
    def cognition(self) -> CognitionReport:
        tally = self._core.telemetry.heartbeat.tally
        specs = [each.spec for each in (*self._core.registry, self._core.registry.last_resort)]
        return CognitionReport(
            cycles=tally.cycles,
            ignitions=tally.ignitions,
            triggers=tally.triggers,
            functions=[
                FunctionReport(
                    spec.name, tally.uses.get(spec.name, Use()), self._dashboard.appraise(spec)
                )
                for spec in specs
            ],
            reactive_cpu=tally.reactive_cpu,
            deliberate_cpu=tally.deliberate_cpu,
        )


T = TypeVar("T", Lesson, LedgerEntry)

_LESSONS_LISTED = 30


class Learning(Operations):
    _dashboard: "FeatureRef[DashboardFeature]" = FeatureRef("dashboard")
    _logs: "FeatureRef[LogsFeature]" = FeatureRef("senses.logs")

    @operation("GET learning")
    def report(self) -> LearningReport:
        lessons = self._dashboard.lessons
        return LearningReport(
            from_you=self._explained(lessons.latest(_LESSONS_LISTED, verdict=True)),
            from_experience=self._explained(lessons.latest(_LESSONS_LISTED, verdict=False)),
            rules=self._logs.causes.regularities(),
            ledger=self._explained(
                self._core.ledger.latest(_LESSONS_LISTED, self._core.clock.zone)
            ),
        )

    def _explained(self, records: list[T]) -> list[T]:
        """The words are kept only with the decision, where forgetting reaches them."""
        found = ((each, self._core.decisions.find(each.decision)) for each in records)
        return [replace(each, about=kept.subject) if kept else each for each, kept in found]
