"""From values to places in a picture."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float, margin: float) -> Self:
        """It always has a span, even around one value or none."""
        found = list(values) or [0.0]
        low, high = min(found), max(found)
        is_flat = high - low <= max(abs(high) * 1e-12, 1e-300)
        room = max(abs(high) * 1e-9, 1.0) if is_flat else (high - low) * margin
        return cls(low - room, high + room, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)
