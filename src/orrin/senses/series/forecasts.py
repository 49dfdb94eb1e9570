"""The detectors of one series, and the one test that all their errors must pass."""

from dataclasses import dataclass, field
from math import log, sqrt

from orrin.base.clock import HOUR
from orrin.senses.series.average import SturdyAverage
from orrin.senses.series.detectors import (
    LEVEL,
    LONG,
    RECENT,
    SLOW,
    Detector,
    LevelChart,
    RangeChart,
    Residual,
    SeasonalBand,
    Smoothing,
    Traits,
)
from orrin.senses.series.extremes import WARM_UP, Extremes
from orrin.senses.series.misses import Miss, Way
from orrin.senses.series.rhythm import Rhythm
from orrin.senses.series.shapes import RUN, Shapes

TRAITS = {
    Way.JUMP: Traits(noise_gain=1.0),
    Way.SHIFT: Traits(noise_gain=0.18, span=RECENT, youth=60),
    Way.DRIFT: Traits(noise_gain=0.09, span=SLOW, youth=240),
    Way.SWELL: Traits(noise_gain=0.09, span=SLOW, youth=240),
    Way.HOUR: Traits(noise_gain=1.0),
    Way.WEEK: Traits(noise_gain=0.3, span=RECENT, youth=240),
    Way.JITTER: Traits(noise_gain=0.15, span=RECENT, youth=60, has_unit=False),
    Way.SHAPE: Traits(noise_gain=0.6, span=RUN),
}

BEYOND_NOISE = 4.5
"""Standard deviations. Noise alone sets a record now and then, and that is no news."""

SPAN_PER_DELAY = 4
"""An error is learned a quarter of its span late, or while it builds it would be its own limit."""

_FAR_OUT = 3.0
_TOWERING = 8.0
_STEP_PER_DEVIATION = 1.128
"""The mean distance between two draws from a standard normal distribution."""

_SPREAD_PER_DEVIATION = 0.798
"""The mean distance of one such draw from the mean."""


@dataclass(slots=True)
class Forecasts:
    """Each detector is named for the way in which it misses."""

    jump: Smoothing = field(default_factory=Smoothing)
    shift: LevelChart = field(default_factory=lambda: LevelChart(RECENT, LEVEL))
    drift: LevelChart = field(default_factory=lambda: LevelChart(SLOW, LONG))
    swell: LevelChart = field(default_factory=lambda: LevelChart(SLOW, LONG))
    hour: SeasonalBand = field(default_factory=lambda: SeasonalBand(Rhythm(24, memory=5, needs=1)))
    week: SeasonalBand = field(
        default_factory=lambda: SeasonalBand(Rhythm(7 * 24, memory=3, needs=2), span=RECENT)
    )
    jitter: RangeChart = field(default_factory=RangeChart)
    shape: Shapes = field(default_factory=Shapes)
    sturdy: SturdyAverage = field(default_factory=SturdyAverage)
    steps: SturdyAverage = field(default_factory=SturdyAverage)
    last: float = 0.0
    grain: float = 0.0
    """The smallest step that the series has taken, such as one count."""
    extremes: dict[Way, Extremes] = field(default_factory=dict)
    unlearned: dict[Way, list[float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Also gives a saved series the detectors that it lacks."""
        for way, traits in TRAITS.items():
            self.extremes.setdefault(way, Extremes())
            if traits.span > 1:
                self.unlearned.setdefault(way, [])

    def see(self, value: float, time: float, crowd: int = 1) -> list[Miss]:
        """The errors beyond both their past extremes and noise. `time` is local, in seconds.

        Among a `crowd` of series noise has more chances, so more of it is allowed for.
        """
        misses, hour = [], int(time // HOUR)
        step = abs(value - self.last) if self.sturdy.count else 0.0
        if step and not 0 < self.grain <= step:
            self.grain = step
        residuals = self._residuals(value, hour)
        for (way, traits), residual in zip(TRAITS.items(), residuals, strict=True):
            if residual is None:
                continue
            error, extremes = residual[0], self.extremes[way]
            if not extremes.low <= error <= extremes.high and self._detector(way).is_ready:
                excess = extremes.exceeded_by(error, traits.youth)
                if excess > 1 and self._is_news(way, error, value, crowd):
                    misses.append(Miss(way, excess, residual[1], residual[2], residual[3]))
                    if excess > _FAR_OUT and traits.span == 1:
                        extremes.set_apart(error, time)
            if traits.span > 1:
                (waiting := self.unlearned[way]).append(error)
                if len(waiting) > traits.span // SPAN_PER_DELAY:
                    extremes.learn(waiting.pop(0), time)
            else:
                extremes.learn(error, time)
        if self.sturdy.count > 1:
            self.steps.learn(step, LONG)
        self.last = value
        return misses

    def usual(self, time: float) -> tuple[float, float] | None:
        """A range wide enough for the level, the hour of the day and the hour of the week."""
        if self.sturdy.count < WARM_UP:
            return None
        level, spread, hour = self.jump.level.mean, 3 * self.sturdy.spread, int(time // HOUR)
        ranges = [self.hour.rhythm.range_at(hour), self.week.rhythm.range_at(hour)]
        bounds = [level - spread, level + spread, *(b for r in ranges if r for b in r)]
        return min(bounds), max(bounds)

    def _residuals(self, value: float, hour: int) -> tuple[Residual | None, ...]:
        """In the order of `TRAITS`. Of several that miss, the first is told."""
        tamed = self.sturdy.learn(value, LONG)
        return (
            self.jump.see(value, hour),
            self.shift.see(tamed, hour),
            self.drift.see(tamed, hour),
            self.swell.see(value, hour),
            self.hour.see(value, hour),
            self.week.see(value, hour),
            self.jitter.see(value, hour),
            self.shape.see(value, hour),
        )

    def _detector(self, way: Way) -> Detector:
        detector: Detector = getattr(self, way)
        return detector

    def _is_news(self, way: Way, error: float, value: float, crowd: int) -> bool:
        """A forecast is trusted no closer than its noise and its bias, which a trend gives it."""
        bias = self.extremes[way].centre
        is_clear = abs(error - bias) > self._noise(way, crowd) + abs(bias)
        if not is_clear or self._is_rounding(way, error):
            return False
        return not self._may_be_rhythm(way, error, value, crowd)

    def _is_rounding(self, way: Way, error: float) -> bool:
        """No value can be nearer its forecast than the grain allows, and one count is no jitter."""
        if way is Way.JITTER:
            return self.jitter.quick.mean < self.grain / 2
        return TRAITS[way].span == 1 and abs(error) < self.grain / 2

    def _may_be_rhythm(self, way: Way, error: float, value: float, crowd: int) -> bool:
        day, week = self.hour.rhythm, self.week.rhythm
        if not day.expected:  # on the first day, any smooth change may be
            return abs(value - self.last) <= self._noise(Way.JUMP, crowd)
        # Most values are within their hour's range, so that excuses only a towering one.
        height = abs(value - self.sturdy.mean)
        towering = height if height > _TOWERING * self.sturdy.spread else 0.0
        to_explain = max(towering, abs(error)) if way is Way.HOUR else towering
        return min(day.distance(value), week.distance(value)) < to_explain / 3

    def _noise(self, way: Way, crowd: int) -> float:
        """The largest error that the series' noise could explain; more while little is known."""
        deviations = sqrt(BEYOND_NOISE**2 + 2 * log(crowd))
        doubt = 1 + 2 * RECENT / min(self.extremes[way].count, self.steps.count)
        traits = TRAITS[way]
        return deviations * doubt * traits.noise_gain * (self._deviation if traits.has_unit else 1)

    @property
    def _deviation(self) -> float:
        """Of the noise. Steps overstate it for a zigzag, and spread for a series that wanders."""
        return min(
            self.steps.mean / _STEP_PER_DEVIATION, self.sturdy.spread / _SPREAD_PER_DEVIATION
        )
