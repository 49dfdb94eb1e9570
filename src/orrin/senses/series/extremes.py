"""How far a prediction error has gone before."""

from dataclasses import dataclass, field

from orrin.base.clock import DAY

WARM_UP = 24
WINDOWS = 28
WINDOW = 250
"""A window is at least this many values and at least a day, so a weekly event recurs in memory."""

_SETTLED = 8
_LONGEST_APART = 100
_DISCOUNT = 0.7
_CENTRE_MEMORY = 2000


@dataclass(slots=True)
class Extremes:
    """The extremes of recent windows. They assume nothing about how errors are distributed.

    Once there are enough windows the most extreme is left out: one incident does not make the next
    one normal, but two do. Until then an incident that stands out is discounted.
    """

    count: int = 0
    centre: float = 0.0
    low: float = 0.0
    high: float = 0.0
    lows: list[float] = field(default_factory=list)
    highs: list[float] = field(default_factory=list)
    """One for each window, the current one last."""
    window_began: float = 0.0
    window_count: int = 0
    is_apart: bool = False
    had_incident: bool = False

    def exceeded_by(self, error: float, youth: int) -> float:
        """The error as a multiple of the furthest that is usual on its side.

        Extremes widen as errors come in. `youth` is the count at which they are doubled for it.
        """
        if self.count < WARM_UP or error == self.centre:
            return 0.0
        reach = (self.high if error > self.centre else self.low) - self.centre
        share = reach / (error - self.centre) * (1 + youth / self.count)
        return 1 / max(share, 1e-9)

    def set_apart(self, error: float, time: float) -> None:
        """Give an incident a short window of its own, so that it is soon over and left out."""
        if not self.is_apart:
            self._begin_window(error, time)
            self.is_apart = self.had_incident = True

    def learn(self, error: float, time: float) -> None:
        if not self.count or self._is_window_over(time):
            self._begin_window(error, time)
        self.count += 1
        self.window_count += 1
        self.centre += (error - self.centre) / min(self.count, _CENTRE_MEMORY)
        if error > self.highs[-1]:
            self.highs[-1], self.high = error, max(error, self.high)
        elif error < self.lows[-1]:
            self.lows[-1], self.low = error, min(error, self.low)

    def _is_window_over(self, time: float) -> bool:
        day_is_up = abs(time - self.window_began) >= DAY
        if self.is_apart:
            return self.window_count >= (WARM_UP if day_is_up else _LONGEST_APART)
        return day_is_up and self.window_count >= WINDOW

    def _begin_window(self, error: float, time: float) -> None:
        lows, highs = self.lows[-WINDOWS:], self.highs[-WINDOWS:]
        self.low = min(error, self._usual(sorted(lows) or [error]))
        self.high = max(error, self._usual(sorted(highs, reverse=True) or [error]))
        self.lows, self.highs = [*lows, error], [*highs, error]
        self.window_began, self.window_count, self.is_apart = time, 0, False

    def _usual(self, furthest_first: list[float]) -> float:
        first, second = (furthest_first * 2)[:2]
        if len(furthest_first) >= _SETTLED:
            return second
        reach = _DISCOUNT * (first - self.centre)
        stands_out = self.had_incident and abs(reach) > abs(second - self.centre)
        return self.centre + reach if stands_out else first
