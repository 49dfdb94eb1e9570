"""`agent.status`, `why` and `thoughts`"""

from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.values.decisions import Decision
from orrin.values.reports import Status, Thought

if TYPE_CHECKING:
    from orrin.delivery.wiring import DeliveryFeature
    from orrin.llm.wiring import LlmFeature
    from orrin.memory.wiring import MemoryFeature
    from orrin.native.wiring import NativeFeature
    from orrin.senses.files.wiring import FilesFeature


class StatusOperations(Operations):
    _memory: "FeatureRef[MemoryFeature]" = FeatureRef("memory")
    _delivery: "FeatureRef[DeliveryFeature]" = FeatureRef("delivery")
    _llm: "FeatureRef[LlmFeature]" = FeatureRef("llm")
    _native: "FeatureRef[NativeFeature]" = FeatureRef("native")
    _files: "FeatureRef[FilesFeature]" = FeatureRef("senses.files")

    @operation("GET why")
    def why(self, decision: int | None = None) -> Decision:
        """A stored decision; by default, the one behind the last notice or reply."""
        decisions = self._core.decisions
        return decisions.latest() if decision is None else decisions.get(decision)

    def thoughts(self, *, after: int = 0, limit: int = 100) -> list[Thought]:
        """The workspace's latest winners, oldest first. `after` is a decision's id."""
        return self._core.decisions.thoughts(after, limit)

    @operation("GET status")
    def status(self) -> Status:
        core, library, progress = self._core, self._memory.library, self._memory.progress()
        beat = core.telemetry.heartbeat
        return Status(
            running=core.driver.is_cycling(),
            cycles=beat.tally.cycles,
            ignitions=beat.tally.ignitions,
            memories=len(self._memory.memories),
            llm_calls=self._llm.gate.calls.count(),
            notices=core.notices.count(held=False),
            held=core.notices.count(held=True),
            waiting=len(core.inbox),
            unread=progress.unread,
            unembedded=progress.unembedded,
            recall=progress.recall,
            reader=progress.reader,
            native=self._native.summary(),
            skipped=library.skipped(100),
            skipped_count=library.count_skipped(),
            closed_seconds=beat.tally.closed_seconds,
            focus=beat.focus,
            paused=core.telemetry.host.paused,
            signals={str(name): round(v, 3) for name, v in beat.levels.signals.items()},
            demands={str(name): round(v, 3) for name, v in beat.levels.demands.items()},
            watches=self._files.watches.report(),
            faults=core.faults.all(),
            channels_down=self._delivery.outages(),
        )
