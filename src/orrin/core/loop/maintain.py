"""Stage 9: heartbeat, vitals, flushing, retention, and the pause before the next cycle."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Protocol

from orrin.base.clock import HOUR, MINUTE
from orrin.base.settings import Settings
from orrin.base.store import Checkpoints, Store
from orrin.core.loop.perceive import BUDGET, Scene
from orrin.core.regulation.vitals import Mark
from orrin.core.telemetry import Heartbeat, Tally, Telemetry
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
        pause = cadence(scene.quiet_for, scene.host.capacity, self.settings)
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


LINGER = 5.0
"""Seconds after the last event for which the loop stays at its busy pace."""


def cadence(quiet_for: float, capacity: float, settings: Settings) -> float:
    """Stretches from the busy pause to the idle one, and further on a machine with little to spare.

    >>> [cadence(quiet, 1.0, Settings()) for quiet in (0, 4, 15, 600)]
    [1.0, 1.0, 10.0, 30.0]
    >>> cadence(600, 0.5, Settings())
    60.0
    """
    stretched = max(min(quiet_for - LINGER, settings.idle_sleep), settings.cycle_sleep)
    return stretched / max(capacity, 0.25)
