"""Stage 10: account for time spent closed, and when all is quiet, consolidate and replay."""

from collections.abc import Callable
from dataclasses import dataclass

from orrin.base.clock import MINUTE
from orrin.base.store import Store
from orrin.base.text.display import duration
from orrin.core.loop.perceive import Scene
from orrin.core.regulation.regulator import Regulator
from orrin.core.selection.selector import Selector
from orrin.core.telemetry import Tally
from orrin.values import origins
from orrin.values.percepts import Percept, Post, Urge
from orrin.values.regulation import Demand, Levels

QUIET_FOR = 2 * MINUTE
DEMAND = 0.25


@dataclass(kw_only=True)
class Idler:
    tally: Tally
    store: Store
    consolidate: Callable[[], object]
    selector: Selector
    regulator: Regulator
    post: Post
    rescan: Callable[[], None]

    def idle(self, scene: Scene, levels: Levels) -> None:
        if scene.closed:
            self._account_for_absence(scene)
        elif scene.quiet_for >= QUIET_FOR and self._is_due(scene, levels):
            with self.store.transaction():
                self.consolidate()
                self.selector.replay()
            self.regulator.relieve(Demand.CONSOLIDATE)

    def _is_due(self, scene: Scene, levels: Levels) -> bool:
        return levels.demands[Demand.CONSOLIDATE] >= DEMAND and not scene.host.paused

    def _account_for_absence(self, scene: Scene) -> None:
        self.tally.closed_seconds += scene.closed
        self.rescan()
        self.post(
            Percept(
                kind="time.closed",
                text=f"Back after {duration(scene.closed)} away; checking what changed",
                origin=origins.ORRIN,
                theme="time.closed",
                time=scene.time,
                intensity=0.2,
                urge=Urge.EASE_OFF,
            )
        )
