"""Running averages."""

from dataclasses import dataclass

_OUTLYING = 3.0
_TOO_FEW_TO_JUDGE = 20


@dataclass(slots=True)
class Average:
    """The mean of the first `memory` values, and from then on an exponentially weighted one."""

    mean: float = 0.0
    count: int = 0

    def learn(self, value: float, memory: int) -> float:
        self.count += 1
        self.mean += (value - self.mean) / (self.count if self.count < memory else memory)
        return self.mean


@dataclass(slots=True)
class SturdyAverage:
    """An average that a wild value pulls no harder than a merely large one (Huber, 1964).

    >>> average = SturdyAverage()
    >>> for value in [9, 11] * 50 + [1_000_000]:
    ...     _ = average.learn(value, memory=100)
    >>> round(average.mean)
    10
    """

    mean: float = 0.0
    spread: float = 0.0
    """The mean distance from the mean."""
    count: int = 0

    def learn(self, value: float, memory: int) -> float:
        """Returns the value as it was taken: drawn in, if it was far out."""
        self.count += 1
        error = value - self.mean
        if self.count > _TOO_FEW_TO_JUDGE and 0 < (limit := _OUTLYING * self.spread) < abs(error):
            error = limit if error > 0 else -limit
        taken, weight = self.mean + error, self.count if self.count < memory else memory
        self.mean += error / weight
        if self.count > 1:
            self.spread += (abs(error) - self.spread) / weight
        return taken
