"""The range that a series keeps to in each hour of a day or a week."""

from dataclasses import dataclass, field

VISITS = 5
"""An hour's range is about the average of this many of its latest visits."""


@dataclass(slots=True)
class Rhythm:
    """An hour is learned only once it is over, so a value is never compared with itself.

    >>> rhythm = Rhythm(hours=24)
    >>> for hour, value in [(2, 80.0), (2, 90.0), (3, 5.0)]:
    ...     rhythm.learn(hour, value)
    >>> rhythm.expected(24 + 2), rhythm.expected(24 + 4)
    ((80.0, 90.0, 1), None)
    """

    hours: int
    ranges: dict[int, tuple[float, float, int]] = field(default_factory=dict)
    """By hour of the period: low, high and the number of visits."""
    hour: int | None = None
    low: float = 0.0
    high: float = 0.0

    def expected(self, hour: int) -> tuple[float, float, int] | None:
        """`hour` counts hours of local time from any fixed start."""
        return self.ranges.get(hour % self.hours)

    def learn(self, hour: int, value: float) -> None:
        if hour != self.hour:
            self._end_visit()
            self.hour, self.low, self.high = hour, value, value
        elif value < self.low:
            self.low = value
        elif value > self.high:
            self.high = value

    def _end_visit(self) -> None:
        if self.hour is not None:
            low, high, visits = self.expected(self.hour) or (0.0, 0.0, 0)
            visits = min(visits + 1, VISITS)
            low, high = low + (self.low - low) / visits, high + (self.high - high) / visits
            self.ranges[self.hour % self.hours] = low, high, visits
