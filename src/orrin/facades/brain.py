"""`agent.brain`"""

from orrin.clock import HOUR
from orrin.runtime.core import Core
from orrin.runtime.parts.insight import InsightPart
from orrin.selection.registry import Registry
from orrin.values.rooms import BrainReport, CognitionReport, FunctionReport, Sieve, Use

_LISTED = 6


class Brain:
    """The loop's state, and what its functions have done and cost."""

    def __init__(self, core: Core, insight: InsightPart, registry: Registry) -> None:
        self._core = core
        self._insight = insight
        self._registry = registry

    def report(self, span: float = HOUR) -> BrainReport:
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
            chart=self._insight.vitals.chart(now - span, now),
        )

    def cognition(self) -> CognitionReport:
        tally = self._core.telemetry.heartbeat.tally
        specs = [each.spec for each in (*self._registry, self._registry.last_resort)]
        return CognitionReport(
            cycles=tally.cycles,
            ignitions=tally.ignitions,
            triggers=tally.triggers,
            functions=[
                FunctionReport(
                    spec.name, tally.uses.get(spec.name, Use()), self._insight.appraise(spec)
                )
                for spec in specs
            ],
            reactive_cpu=tally.reactive_cpu,
            deliberate_cpu=tally.deliberate_cpu,
        )
