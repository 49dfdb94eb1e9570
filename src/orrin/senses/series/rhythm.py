"""The range that a series keeps to in each hour of a day or a week."""

from dataclasses import dataclass, field
from math import inf
from statistics import median_high, median_low


@dataclass(slots=True)
class Rhythm:
    """An hour's range is the median of its latest visits, so one odd day is not expected again.

    An hour is learned only once it is over, so a value is never compared with itself.

    >>> rhythm = Rhythm(hours=24, memory=3, needs=1)
    >>> for day, values in enumerate([(80, 90), (0, 0), (82, 88)]):
    ...     for value in values:
    ...         _ = rhythm.learn(24 * day + 2, value)
    >>> rhythm.learn(24 * 3 + 2, 5)
    (80, 88)
    """

    hours: int
    memory: int
    needs: int
    """The visits that are kept, and those needed before anything is expected."""
    visits: dict[int, list[tuple[float, float]]] = field(default_factory=dict)
    """The lowest and highest value of each, by hour of the period."""
    hour: int | None = None
    low: float = 0.0
    high: float = 0.0
    expected: tuple[float, float] | None = None
    """Of the present hour."""

    @property
    def visits_now(self) -> int:
        """How often the present hour has been seen before."""
        return len(self.visits.get((self.hour or 0) % self.hours, ()))

    def range_at(self, hour: int) -> tuple[float, float] | None:
        """`hour` counts hours of local time from any fixed start."""
        visits = self.visits.get(hour % self.hours, ())
        if len(visits) < self.needs:
            return None
        return median_low(low for low, _ in visits), median_high(high for _, high in visits)

    def distance(self, value: float) -> float:
        """From the present hour's range; infinite while that is unknown."""
        low, high = self.expected or (inf, inf)
        return max(low - value, value - high, 0.0)

    def learn(self, hour: int, value: float) -> tuple[float, float] | None:
        """Returns the range that was expected."""
        if hour != self.hour:
            if self.hour is not None:
                visits = self.visits.setdefault(self.hour % self.hours, [])
                visits[:] = [*visits, (self.low, self.high)][-self.memory :]
            self.hour, self.low, self.high, self.expected = hour, value, value, self.range_at(hour)
        elif value < self.low:
            self.low = value
        elif value > self.high:
            self.high = value
        return self.expected
