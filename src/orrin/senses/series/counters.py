"""A series that only rises, but for resets, is a counter. What matters of it is its rate."""

from dataclasses import dataclass, field

from orrin.senses.series.pulse import Pulse

_FEWEST_RISES = 12
_RISES_PER_RESET = 10
_RISES_PER_SLIP = 200
_BEYOND_DOUBT = 500


@dataclass(slots=True)
class Counter:
    """
    >>> counter = Counter()
    >>> rates = [counter.see(120 * (minute % 20), 60 * minute) for minute in range(22)]
    >>> counter.is_likely, rates[-3:]
    (True, [2.0, None, 2.0])
    """

    last: tuple[float, float] | None = None
    """A value and its time."""
    values: int = 0
    rises: int = 0
    resets: int = 0
    """Falls to under half."""
    slips: int = 0
    """Other falls. A counter has next to none."""
    is_likely: bool = False
    pulse: Pulse = field(default_factory=Pulse)
    """Of its rises, while it is likely to be a counter."""

    @property
    def is_sure(self) -> bool:
        """It has risen for longer than the morning of any gauge."""
        return self.rises >= _BEYOND_DOUBT and self.is_likely

    @property
    def is_pausing(self) -> bool:
        """It has not risen for half its mean gap. One that seldom rises is not stopped by less."""
        return (self.values - self.pulse.last) * self.rises > self.values / 2

    def see(self, value: float, time: float) -> float | None:
        """The gain in a second. Across a reset it is unknown, since part of the gain is lost."""
        before, then = self.last or (value, time)
        self.last = value, time
        self.values += 1
        if value < before:
            if 0 <= value < before / 2:
                self.resets += 1
            else:
                self.slips += 1
        elif value > before:
            self.rises += 1
        needed = _RISES_PER_RESET * self.resets + _RISES_PER_SLIP * self.slips
        self.is_likely = self.rises >= needed and self.rises >= _FEWEST_RISES
        if not self.is_likely or value < before or time - then < 1e-6:
            return None
        if value > before:
            self.pulse.beat(self.values)
        return float(f"{(value - before) / (time - then):.6g}")  # rounding error is no change
