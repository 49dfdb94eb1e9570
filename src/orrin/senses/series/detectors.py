"""Small forecasters. Each says how far a value is from what it expected, and judges nothing."""

from dataclasses import dataclass, field
from math import log
from typing import NamedTuple, Protocol

from orrin.senses.series.average import Average, SturdyAverage
from orrin.senses.series.rhythm import Rhythm

RECENT, LEVEL, SLOW, LONG = 12, 96, 48, 384
"""The spans of the averages, in values."""

_LONGEST_STEP = 6.0
"""In spreads: from one end of the usual range to the other."""

Residual = tuple[float, float, float, float]
"""The error, what was seen, and the lowest and highest that were expected."""


class Traits(NamedTuple):
    noise_gain: float
    """About how much of a series' white noise shows in the error."""
    span: int = 1
    """The values over which the error builds up."""
    youth: int = 20
    """The extremes of this many errors are taken to be half as wide as they will become."""
    has_unit: bool = True
    """The error is in the series' own unit, and not a ratio."""


class Detector(Protocol):
    @property
    def is_ready(self) -> bool:
        """Until it is, its errors are learned but not judged."""

    def see(self, value: float, hour: int) -> Residual | None:
        """Forecast the value, then learn it. `hour` counts hours of local time."""


@dataclass(slots=True)
class Smoothing:
    """The one-step error of exponential smoothing (Montgomery and Mastrangelo, 1991)."""

    level: Average = field(default_factory=Average)

    @property
    def is_ready(self) -> bool:
        return True

    def see(self, value: float, hour: int) -> Residual:
        level = self.level.mean if self.level.count else value
        self.level.learn(value, LEVEL)
        return value - level, value, level, level


@dataclass(slots=True)
class LevelChart:
    """An EWMA chart (Roberts, 1959), whose centre line is a slower average of the same values."""

    quick_memory: int
    slow_memory: int
    quick: Average = field(default_factory=Average)
    slow: Average = field(default_factory=Average)

    @property
    def is_ready(self) -> bool:
        return self.slow.count >= self.slow_memory

    def see(self, value: float, hour: int) -> Residual:
        lately = self.quick.learn(value, self.quick_memory)
        before = self.slow.learn(value, self.slow_memory)
        return lately - before, lately, before, before


@dataclass(slots=True)
class RangeChart:
    """An EWMA chart of spread, on a log scale and for rises only (Crowder and Hamilton, 1992).

    Spread is measured by the moving range, the step from one value to the next. Steps are capped,
    so that one spike is not a rise in spread.
    """

    level: SturdyAverage = field(default_factory=SturdyAverage)
    last: float = 0.0
    quick: Average = field(default_factory=Average)
    slow: Average = field(default_factory=Average)

    @property
    def is_ready(self) -> bool:
        return self.slow.count >= LEVEL

    def see(self, value: float, hour: int) -> Residual:
        step = abs(value - self.last) if self.level.count else 0.0
        if 0 < (longest := _LONGEST_STEP * self.level.spread) < step:
            step = longest
        self.level.learn(value, LONG)
        self.last, level = value, self.level.mean
        lately, before = self.quick.learn(step, RECENT), self.slow.learn(step, LEVEL)
        return log(lately / before) if lately > before > 0 else 0.0, value, level, level


@dataclass(slots=True)
class SeasonalBand:
    """The distance from a band for each hour of a period (after Brutlag, 2000).

    The distance is averaged over `span` values.
    """

    rhythm: Rhythm
    span: int = 1
    distance: Average = field(default_factory=Average)

    @property
    def is_ready(self) -> bool:
        """What was seen once is not yet usual."""
        return self.rhythm.visits_now > 1

    def see(self, value: float, hour: int) -> Residual | None:
        if not (expected := self.rhythm.learn(hour, value)):
            return None
        low, high = expected
        outside = value - high if value > high else value - low if value < low else 0.0
        return self.distance.learn(outside, self.span), value, low, high
