"""Demands: pressures that events raise, that something named relieves, and that leak."""

from dataclasses import dataclass, field

from orrin.base.clock import DAY, MINUTE, decay
from orrin.values.regulation import Demand

HALF_LIVES = {
    Demand.ATTEND: 5 * MINUTE,  # relieved by a reply or a notice
    Demand.UNDERSTAND: 20 * MINUTE,  # by investigating
    Demand.CONSOLIDATE: 2 * DAY,  # by idle work
    Demand.REST: 5 * MINUTE,  # by resting
}
RELIEF = 0.8


@dataclass(slots=True)
class Demands:
    levels: dict[Demand, float] = field(default_factory=lambda: dict.fromkeys(Demand, 0.0))

    def leak(self, elapsed: float) -> None:
        for demand, half_life in HALF_LIVES.items():
            self.levels[demand] *= decay(elapsed, half_life)

    def feed(self, demand: Demand, amount: float) -> None:
        self.levels[demand] += min(amount, 0.5) * (1 - self.levels[demand])

    def relieve(self, demand: Demand) -> None:
        self.levels[demand] *= 1 - RELIEF
