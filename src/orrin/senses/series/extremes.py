"""How far a prediction error has gone before."""

from dataclasses import dataclass, field
from heapq import nlargest, nsmallest

from orrin.base.clock import DAY, HOUR

WARM_UP = 24
WINDOWS = 50
WINDOW, WINDOW_LASTS = 100, 8 * HOUR
"""A window is at least this many values and this long, so a weekly event recurs in memory."""

_CENTRE_MEMORY = 2000


@dataclass(slots=True)
class Extremes:
    """The extremes of recent windows. They assume nothing about how errors are distributed.

    The most extreme is left out: one incident does not make the next one normal, but two do.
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
            self.is_apart = True

    def learn(self, error: float, time: float) -> None:
        may_be_over = self.window_count >= WINDOW or self.is_apart
        if not self.count or (may_be_over and self._is_window_over(time)):
            self._begin_window(error, time)
        self.count += 1
        self.window_count += 1
        weight = self.count if self.count < _CENTRE_MEMORY else _CENTRE_MEMORY
        self.centre += (error - self.centre) / weight
        if error > self.highs[-1]:
            self.highs[-1], self.high = error, max(error, self.high)
        elif error < self.lows[-1]:
            self.lows[-1], self.low = error, min(error, self.low)

    def _is_window_over(self, time: float) -> bool:
        if self.window_count < WINDOW:
            return self.window_count >= WARM_UP and abs(time - self.window_began) >= DAY
        return self.is_apart or abs(time - self.window_began) >= WINDOW_LASTS

    def _begin_window(self, error: float, time: float) -> None:
        lows, highs = self.lows[-WINDOWS:], self.highs[-WINDOWS:]
        if lows:
            lows[-1], highs[-1] = _rounded(lows[-1]), _rounded(highs[-1])
        self.low = min(error, max(nsmallest(2, lows), default=error))
        self.high = max(error, min(nlargest(2, highs), default=error))
        self.lows, self.highs = [*lows, error], [*highs, error]
        self.window_began, self.window_count, self.is_apart = time, 0, False


def _rounded(error: float) -> float:
    """Further digits decide nothing, and would double the size of a saved series."""
    return float(f"{error:.4g}")
