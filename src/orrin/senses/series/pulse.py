"""Whether something that keeps happening is overdue."""

from dataclasses import dataclass
from math import inf

from orrin.base.clock import decay

FEWEST_BEATS = 12
_PATIENCE = 4.0
_YOUTH = 24
_HALF_LIFE = 30
"""A long gap fades by half in this many times its own length."""


@dataclass(slots=True)
class Pulse:
    """A timeout that follows the gaps seen, as in failure detectors (Chen, Toueg, Aguilera, 2002).

    It goes by the second longest gap, so one outage does not make the next one normal.

    >>> pulse = Pulse()
    >>> for row in [*range(48), *range(500, 548)]:
    ...     pulse.beat(row)
    >>> round(pulse.limit)
    5
    """

    last: float = 0.0
    """In any unit that only grows, such as rows or seconds."""
    beats: int = 0
    longest: float = 0.0
    second: float = 0.0
    is_told: bool = False
    """Of the present silence."""

    @property
    def limit(self) -> float:
        """The longest silence that is no news."""
        if self.is_told or self.beats < FEWEST_BEATS or not self.second:
            return inf
        return _PATIENCE * (1 + _YOUTH / self.beats) * self.second

    def lateness(self, now: float) -> float:
        """The silence, as a multiple of the limit."""
        return (now - self.last) / self.limit

    def beat(self, now: float) -> None:
        if self.beats and (gap := now - self.last) > 0:
            if gap >= self.longest:
                self.second, self.longest = self.longest, gap
            else:
                gaps = [gap, _faded(self.longest, gap), _faded(self.second, gap)]
                _, self.second, self.longest = sorted(gaps)
        self.last, self.is_told = now, False
        self.beats += 1


def _faded(gap: float, elapsed: float) -> float:
    return gap and gap * decay(elapsed, _HALF_LIFE * gap)
