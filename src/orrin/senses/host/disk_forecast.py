"""How long a disk's free space will last, if it is going steadily."""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from orrin.base.clock import DAY, HOUR, MINUTE

HORIZONS = {10 * MINUTE: 6 * HOUR, HOUR: 3 * DAY, 4 * HOUR: 14 * DAY, DAY: 45 * DAY}
"""By the length of a stride: how far ahead `STRIDES` of them may be taken to see."""

STRIDES = 6
STEADY = 1 / 4
"""Every stride must lose at least this share of what the middle one does. A jump is one stride."""

_FASTER = 4
_OVER_AFTER = 2 * DAY


@dataclass(frozen=True, slots=True)
class Climb:
    lost: float
    """Bytes, over `span` seconds."""
    span: float
    rate: float
    """Bytes a second, leaving out any jump."""
    left: float
    """Seconds until nothing is free."""


@dataclass(slots=True)
class DiskForecast:
    marks: list[list[tuple[float, int]]] = field(default_factory=lambda: [[] for _ in HORIZONS])
    """For each length of stride, the latest times and the bytes free then."""
    told_rate: float = 0.0
    last_climbing: float = 0.0

    def see(self, free: int, time: float) -> Climb | None:
        """A climb is returned once, and again only if it becomes much faster."""
        climbs = []
        for marks, (stride, horizon) in zip(self.marks, HORIZONS.items(), strict=True):
            if marks and time < marks[-1][0]:
                marks.clear()  # the clock was set back
            if not marks or time - marks[-1][0] >= stride:
                marks[:] = [*marks[-STRIDES:], (time, free)]
                if (climb := _climb(marks)) and climb.left <= horizon:
                    climbs.append(climb)
        if not climbs:
            return None
        soonest = min(climbs, key=lambda climb: climb.left)
        goes_on = time - self.last_climbing <= _OVER_AFTER
        self.last_climbing = time
        if goes_on and soonest.rate < _FASTER * self.told_rate:
            return None
        self.told_rate = soonest.rate
        return soonest


def _climb(marks: list[tuple[float, int]]) -> Climb | None:
    if len(marks) <= STRIDES:
        return None
    rates = [(before - after) / (now - then) for (then, before), (now, after) in pairwise(marks)]
    rate = median(rates)
    if rate <= 0 or min(rates) < STEADY * rate:
        return None
    (start, had), (end, has) = marks[0], marks[-1]
    return Climb(had - has, end - start, rate, has / rate)
