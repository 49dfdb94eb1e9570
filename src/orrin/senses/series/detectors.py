"""Small forecasters. Each says how far a value is from what it expected, and judges nothing."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from orrin.senses.series.average import Average
from orrin.senses.series.rhythm import Rhythm

RECENT, LEVEL, SLOW, LONG = 12, 96, 48, 384
"""The spans of the averages, in values."""

Residual = tuple[float, float, float, float]
"""The error, what was seen, and the lowest and highest that were expected."""


class Traits(NamedTuple):
    noise_gain: float
    """About how much of a series' white noise shows in the error."""
    youth: int
    """The extremes of this many errors are taken to be half as wide as they will become."""
    is_gradual: bool = False
    """The error builds up over several values."""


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
        return self.distance.learn(value - min(max(value, low), high), self.span), value, low, high
