"""What is usual for one reading on this machine."""

from dataclasses import dataclass
from math import sqrt

WARM_UP = 60
MEMORY = 2000
"""Readings, of which the band is roughly the average."""

_NARROWEST = 0.1


@dataclass(slots=True)
class Band:
    """An exponentially weighted mean and variance.

    >>> band = Band()
    >>> for _ in range(100):
    ...     band.learn(0.1)
    >>> band.excess(0.15), band.excess(0.9)
    (0.0, 1.0)
    """

    mean: float = 0.0
    variance: float = 0.0
    count: int = 0

    def learn(self, value: float) -> None:
        self.count += 1
        rate = 1 / min(self.count, MEMORY)
        error = value - self.mean
        self.mean += rate * error
        self.variance = (1 - rate) * (self.variance + rate * error * error)

    def excess(self, value: float) -> float:
        """How far above the band a value is, from 0 inside it to 1 at twice its width."""
        if self.count < WARM_UP:
            return 0.0
        width = max(3 * sqrt(self.variance), _NARROWEST)
        return min(max((value - self.mean) / width - 1, 0.0), 1.0)
