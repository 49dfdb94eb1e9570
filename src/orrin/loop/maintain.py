"""Stage 9: heartbeat, vitals, flushing, retention, and the pause before the next cycle."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Protocol

from orrin.clock import HOUR, MINUTE
from orrin.config import Settings
from orrin.loop.perceive import BUDGET, Scene
from orrin.loop.telemetry import Heartbeat, Tally, Telemetry
from orrin.regulation import cadence
from orrin.regulation.vitals import Mark
from orrin.store import Checkpoints, Store
from orrin.values.regulation import Levels, Signal
from orrin.values.workspace import Broadcast

RETENTION_EVERY = 6 * HOUR
FLUSH_EVERY = 15 * MINUTE
"""A crash loses at most this much of what had no consequence: counts, levels, places in logs."""


class Expiring(Protocol):
    def expire(self, now: float) -> None:
        """Delete what has been kept long enough."""


@dataclass(kw_only=True)
class Maintainer:
    tally: Tally
    store: Store
    checkpoints: Checkpoints
    telemetry: Telemetry
    settings: Settings
    expiring: Sequence[Expiring]
    set_points: Callable[[], Mapping[Signal, float]]
    sample: Callable[[float, Mapping[str, Mark]], None]
    _unflushed: float = FLUSH_EVERY

    def maintain(self, scene: Scene, broadcast: Broadcast, levels: Levels) -> float:
        tally, focus = self.tally, broadcast.focus
        dealt_with = len(broadcast.faded) + (len(focus.percepts) if focus else 0)
        backlog = len(scene.percepts) > dealt_with or len(scene.percepts) >= BUDGET
        pause = cadence.pause(scene.quiet_for, scene.host.capacity, self.settings)
        tally.pause = 0.0 if backlog else pause
        self.sample(scene.time, self._marks(levels))
        self.telemetry.beat(Heartbeat(replace(tally), levels, focus.text if focus else ""))

        self._unflushed += scene.elapsed
        if self._unflushed >= FLUSH_EVERY:
            self._unflushed = 0.0
            self.checkpoints.save()
            self.store.flush()
        # Only running time counts, so a clock that briefly jumps ahead expires nothing.
        tally.since_retention += scene.elapsed - scene.closed
        if tally.since_retention >= RETENTION_EVERY:
            tally.since_retention = 0.0
            with self.store.transaction():
                for table in self.expiring:
                    table.expire(scene.time)
            self.store.compact()
        return tally.pause

    def _marks(self, levels: Levels) -> dict[str, Mark]:
        signals = {s.value: (levels.signals[s], at, at) for s, at in self.set_points().items()}
        return signals | {d.value: (level, nan, nan) for d, level in levels.demands.items()}
