"""Six simple forecasts of one series, each judged by its own past errors."""

from dataclasses import dataclass, field
from enum import StrEnum
from math import log, sqrt
from typing import NamedTuple

from orrin.base.clock import HOUR
from orrin.senses.series.average import Average, Gap, SturdyAverage
from orrin.senses.series.extremes import WARM_UP, Extremes
from orrin.senses.series.rhythm import Rhythm


class Way(StrEnum):
    """How a series can leave its forecast."""

    JUMP = "jump"
    """One value is far from the recent level."""
    HOUR = "hour"
    """One value is outside the range of its hour of the day."""
    SHIFT = "shift"
    """The level has moved."""
    DRIFT = "drift"
    """The level has moved a little, for a long time."""
    SWELL = "swell"
    """The mean has moved, spikes included."""
    WEEK = "week"
    """Values keep outside the range of their hour of the week."""


RECENT, LEVEL, SLOW, LONG = 12, 96, 48, 384
"""The spans of the averages, in values."""

BEYOND_NOISE = 4.5
"""Standard deviations. Noise alone sets a record now and then, and that is no news."""


class _Manner(NamedTuple):
    noise_gain: float
    """About how much of a series' white noise shows in this error."""
    youth: int
    """The extremes of this many errors are taken to be half as wide as they will become."""


_MANNERS = {
    Way.JUMP: _Manner(1.0, 10),
    Way.HOUR: _Manner(1.0, 10),
    Way.SHIFT: _Manner(0.18, 30),
    Way.DRIFT: _Manner(0.09, 120),
    Way.SWELL: _Manner(0.09, 120),
    Way.WEEK: _Manner(0.3, 30),
}

_FAR_OUT = 3.0
_TOWERING = 8.0
_STEP_PER_DEVIATION = 1.128
"""The mean distance between two draws from a standard normal distribution."""

_OF_LEVEL = (Way.SHIFT, Way.DRIFT, Way.SWELL)
GRADUAL = (*_OF_LEVEL, Way.WEEK)
_HEAD_START = 6
"""A gradual error is learned this many values late, or it would be its own extremes."""


class Miss(NamedTuple):
    way: Way
    excess: float
    """The error, as a multiple of the furthest that is usual."""
    seen: float
    low: float
    high: float
    """With `low`, what was expected."""


@dataclass(slots=True)
class Forecasts:
    level: Average = field(default_factory=Average)
    sturdy: SturdyAverage = field(default_factory=SturdyAverage)
    steps: SturdyAverage = field(default_factory=SturdyAverage)
    last: float = 0.0
    shift: Gap = field(default_factory=lambda: Gap(RECENT, LEVEL))
    drift: Gap = field(default_factory=lambda: Gap(SLOW, LONG))
    swell: Gap = field(default_factory=lambda: Gap(SLOW, LONG))
    day: Rhythm = field(default_factory=lambda: Rhythm(24, memory=5, needs=1))
    week: Rhythm = field(default_factory=lambda: Rhythm(7 * 24, memory=3, needs=2))
    off_week: Average = field(default_factory=Average)
    extremes: dict[Way, Extremes] = field(default_factory=lambda: {way: Extremes() for way in Way})
    unlearned: dict[Way, list[float]] = field(default_factory=lambda: {w: [] for w in GRADUAL})

    def see(self, value: float, time: float, crowd: int = 1) -> list[Miss]:
        """The errors beyond both their past extremes and noise. `time` is local, in seconds.

        Among a `crowd` of series noise has more chances, so more of it is allowed for.
        """
        misses = []
        for way, error, seen, low, high in self._errors(value, int(time // HOUR)):
            extremes = self.extremes[way]
            if not extremes.low <= error <= extremes.high:
                excess = extremes.exceeded_by(error, _MANNERS[way].youth)
                if excess > 1 and self._is_news(way, error, value, crowd):
                    misses.append(Miss(way, excess, seen, low, high))
                    if excess > _FAR_OUT and way not in GRADUAL:
                        extremes.set_apart(error, time)
            if (waiting := self.unlearned.get(way)) is None:
                extremes.learn(error, time)
            else:
                waiting.append(error)
                if len(waiting) >= _HEAD_START:
                    extremes.learn(waiting.pop(0), time)
        if self.level.count > 1:
            self.steps.learn(abs(value - self.last), LONG)
        self.last = value
        return misses

    def usual(self, time: float) -> tuple[float, float] | None:
        """A range wide enough for the level, the hour of the day and the hour of the week."""
        if self.level.count < WARM_UP:
            return None
        level, spread, hour = self.level.mean, 3 * self.sturdy.spread, int(time // HOUR)
        ranges = [self.day.range_at(hour), self.week.range_at(hour)]
        bounds = [level - spread, level + spread, *(b for r in ranges if r for b in r)]
        return min(bounds), max(bounds)

    def _errors(self, value: float, hour: int) -> list[tuple[Way, float, float, float, float]]:
        """Each with what was seen and the range expected. The forecasts then learn the value."""
        level = self.level.mean if self.level.count else value
        self.level.learn(value, LEVEL)
        tamed = self.sturdy.learn(value, LONG)
        errors = [(Way.JUMP, value - level, value, level, level)]
        for way, (lately, before) in (
            (Way.SHIFT, self.shift.learn(tamed)),
            (Way.DRIFT, self.drift.learn(tamed)),
            (Way.SWELL, self.swell.learn(value)),
        ):
            errors.append((way, lately - before, lately, before, before))
        if expected := self.day.learn(hour, value):
            low, high = expected
            errors.append((Way.HOUR, value - min(max(value, low), high), value, low, high))
        if expected := self.week.learn(hour, value):
            low, high = expected
            off = self.off_week.learn(value - min(max(value, low), high), RECENT)
            errors.append((Way.WEEK, off, value, low, high))
        return errors

    def _is_news(self, way: Way, error: float, value: float, crowd: int) -> bool:
        """Of an error that is beyond its extremes, whether nothing ordinary accounts for it."""
        extremes, noise = self.extremes[way], self._noise(way, crowd)
        if abs(error - extremes.centre) <= noise:
            return False
        if way in _OF_LEVEL:
            has_a_level = self.level.count >= (LEVEL if way is Way.SHIFT else LONG)
            is_old_trend = extremes.centre * error > error**2 / 2
            if not has_a_level or is_old_trend or abs(error) <= noise:
                return False
        elif way is not Way.JUMP and min(extremes.low * error, extremes.high * error) > 0:
            return False  # the rhythm has always erred this way, as it does with a counter
        if way is Way.HOUR and self.week.distance(value) < abs(error) / 3:
            return False  # it is usual on this day of the week
        if not self.day.expected:
            # On the first day, a smooth rise may be the rhythm that is still to be learned.
            return abs(value - self.last) > self._noise(Way.JUMP, crowd)
        return not self._is_routine(value)

    def _is_routine(self, value: float) -> bool:
        """Whether it is a towering event that this hour is known for, such as a backup."""
        height = abs(value - self.sturdy.mean)
        unexplained = min(self.day.distance(value), self.week.distance(value))
        return height > _TOWERING * self.sturdy.spread and unexplained < height / 3

    def _noise(self, way: Way, crowd: int) -> float:
        """The largest error that the series' jitter could explain; more while little is known."""
        deviations = sqrt(BEYOND_NOISE**2 + 2 * log(crowd))
        doubt = 1 + 2 * RECENT / min(self.extremes[way].count, self.steps.count)
        deviation = _MANNERS[way].noise_gain * self.steps.mean / _STEP_PER_DEVIATION
        return deviations * doubt * deviation
