"""Remembers the short runs of values that a series has made, and measures how new the latest is."""

from dataclasses import dataclass, field
from itertools import repeat
from math import dist, sqrt
from operator import sub

from orrin.senses.series.average import Average
from orrin.senses.series.detectors import LEVEL, Residual

RUN = 4
VIGILANCE = 0.85
"""How alike the shapes of one category must be, where 0 allows the series' whole range."""
MOST_CATEGORIES = 24

_LOOSENING, _TIGHTENING = 0.01, 0.0025
"""Vigilance falls whenever a category is forgotten, and creeps back with each value.

So at most about one value in four begins a category, and plain noise is held by wide ones.
"""

Shape = tuple[float, ...]
"""The last `RUN` values less the recent level, then that level. A trend moves only the last."""


@dataclass(slots=True)
class Shapes:
    """Adaptive resonance over recent values and their level, as in ARTime (Hampton, 2021).

    Categories are balls (Anagnostopoulos and Georgiopoulos, 2000). The error is the distance to
    the nearest, which then grows to hold the shape if vigilance allows. If not, a new one begins.

    >>> shapes = Shapes()
    >>> errors = [shapes.see(value, hour=0)[0] for value in [0, 0, 9, 9] * 99 + [0, 0, 9, 0]]
    >>> [round(error) for error in errors[-4:]]
    [0, 0, 0, 8]
    """

    run: tuple[float, ...] = ()
    level: Average = field(default_factory=Average)
    lowest: float = 0.0
    highest: float = 0.0
    slack: float = 0.0
    """How far vigilance has fallen."""
    centres: list[Shape] = field(default_factory=list)
    radii: list[float] = field(default_factory=list)
    """Of the categories. The one used longest ago is last, and is the first to be forgotten."""

    @property
    def is_ready(self) -> bool:
        return self.level.count >= LEVEL

    def see(self, value: float, hour: int) -> Residual:
        if not self.run:
            self.run, self.lowest, self.highest = (value,) * RUN, value, value
        self.run = (*self.run[1:], value)
        level = self.level.learn(value, LEVEL)
        error = self._learn((*map(sub, self.run, repeat(level)), level))
        self.slack = self.slack - _TIGHTENING if self.slack > _TIGHTENING else 0.0
        if not self.lowest <= value <= self.highest:
            self.lowest, self.highest = min(self.lowest, value), max(self.highest, value)
        return error, value, level, level

    def _learn(self, shape: Shape) -> float:
        if not self.centres:
            self._put_first(shape, 0.0)
        if dist(self.centres[0], shape) <= self.radii[0]:  # the usual case
            return 0.0
        gaps: list[float] = list(map(sub, map(dist, self.centres, repeat(shape)), self.radii))
        nearest = gaps.index(gap := min(gaps))
        if gap <= 0:
            self._put_first(self.centres.pop(nearest), self.radii.pop(nearest))
            return 0.0
        if 2 * self.radii[nearest] + gap <= (1 - VIGILANCE + self.slack) * self._diagonal:
            centre, radius = self.centres.pop(nearest), self.radii.pop(nearest)
            pull = gap / 2 / (radius + gap)
            moved = [a + pull * (b - a) for a, b in zip(centre, shape, strict=True)]
            self._put_first(tuple(moved), radius + gap / 2)
        else:
            self._put_first(shape, 0.0)
            if len(self.centres) > MOST_CATEGORIES:
                del self.centres[-1], self.radii[-1]
                self.slack += _LOOSENING
        return gap

    @property
    def _diagonal(self) -> float:
        """Of a cube of shapes whose side is the series' range."""
        return (self.highest - self.lowest) * sqrt(RUN + 1)

    def _put_first(self, centre: Shape, radius: float) -> None:
        self.centres.insert(0, centre)
        self.radii.insert(0, radius)
