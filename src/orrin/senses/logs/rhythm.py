"""How often one kind of line comes: enough to know a burst, and a regular line that stops."""

from dataclasses import dataclass, field
from math import inf

from orrin.base.clock import DAY, HOUR, MINUTE, decay, is_same_time_of_day

WINDOW = MINUTE
LONG_GONE = 30 * DAY
_PEAK_KEPT = 0.95
"""For each window in which the line comes."""

_PEAK_HALF_LIFE = DAY
"""While the line stays away, so that one burst does not excuse every later one."""

_NEVER = -1e12
_RATE = 0.1
_MOST_EPISODES = 8
_WEEK, _SHORTEST_MONTH = 7, 28


@dataclass(slots=True)
class Episodes:
    """When the last few bursts or silences began."""

    times: list[float] = field(default_factory=list)

    def is_news(self, time: float) -> bool:
        """Record one. It is no news at its usual time of day, or while they keep coming."""
        ages = [time - earlier for earlier in self.times]
        self.times = [*self.times, time][-_MOST_EPISODES:]
        days = {round(age / DAY) for age in ages if is_same_time_of_day(age)} - {0}
        lately = [age for age in ages if 0 <= age < DAY]
        return not _is_schedule(days) and len(lately) < 3 and min(lately, default=inf) > HOUR / 2


def _is_schedule(days_ago: set[int]) -> bool:
    """Twice within a week, or evenly spaced. Over months, any two hours match by chance.

    >>> [_is_schedule(days) for days in ({1, 4}, {7, 14}, {30, 61}, {9, 40})]
    [True, True, True, False]
    """
    slack = {days: 3 if days >= _SHORTEST_MONTH else 0 for days in days_ago}
    is_even = any(abs(2 * one - other) <= slack[one] for one in days_ago for other in days_ago)
    return is_even or sum(days <= _WEEK for days in days_ago) >= 2


@dataclass(slots=True)
class Rhythm:
    """Its times are running times, which stand still while Orrin is closed."""

    first: float = 0.0
    last: float = _NEVER
    window_began: float = _NEVER
    in_window: int = 0
    windows: int = 0
    peak: float = 0.0
    """The most lines that one window has lately held."""
    beats: int = 0
    """The gaps measured. Lines within a second of each other are one beat."""
    gap: float = 0.0
    jitter: float = 0.0
    longest_gap: float = 0.0
    """It fades over weeks."""
    run: float = 0.0
    """For how long it has been coming without a break."""
    longest_run: float = 0.0
    missing: bool = False
    lapses: int = 0
    """How many times in a row it has been missed."""
    bursts: Episodes = field(default_factory=Episodes)
    silences: Episodes = field(default_factory=Episodes)

    def beat(self, time: float) -> None:
        if not 0 <= time - self.window_began < WINDOW:
            self.first = self.first if self.windows else time
            self.peak = max(self.peak * _PEAK_KEPT, self.in_window)
            self.peak *= decay(time - self.last, _PEAK_HALF_LIFE)
            self.window_began, self.in_window = time, 0
            self.windows += 1
        self.in_window += 1
        gap = time - self.last
        if 0 <= gap < 1:
            return
        self.lapses = self.lapses + 1 if self.missing else 0
        if self.lapses >= 2:  # it has a new pace
            self.beats = 0
        if gap > 0 and self.last != _NEVER and not self.missing:
            self.beats += 1
            rate = max(_RATE, 1 / self.beats)
            self.jitter += rate * (abs(gap - self.gap) * (self.beats > 1) - self.jitter)
            self.gap += rate * (gap - self.gap)
            self.longest_gap = max(gap, self.longest_gap * decay(gap, 7 * DAY))
        self.run = self.run + gap if 0 < gap < HOUR and not self.missing else 0.0
        self.longest_run = max(self.longest_run, self.run)
        self.last, self.missing = time, False

    def began_lately(self) -> bool:
        """Whether there is too little of its past for its first lines to count as a baseline."""
        age = self.last - self.first
        return age < DAY and (self.windows <= 5 or age < HOUR / 2)

    def is_long_gone(self, quiet: float) -> bool:
        """Whether its return after so much time is as good as new."""
        return quiet >= max(LONG_GONE, 2 * self.longest_gap)

    def skip_to(self, time: float) -> None:
        """The line came at some unknown moment before `time`, so no gap can be measured."""
        self.last, self.missing = time, False

    def burst_size(self, least: int, factor: float) -> int:
        """The line of this window that takes it past both `least` and `factor` times usual."""
        return max(least, int(factor * self.peak))

    def keeps_time(self) -> bool:
        # The fewer the gaps, the more alike they must be for that to be no accident.
        tolerance = self.gap * min(self.beats / 100, 0.2)
        return self.beats >= (4 if self.gap > HOUR else 8) and self.jitter <= tolerance

    def allowance(self) -> float:
        """How long the line may stay away before that is a surprise; forever, if it is erratic."""
        span = self.last - self.first
        if self.keeps_time():
            if span >= 10 * MINUTE:
                return max(min(4 * self.gap, 1.5 * self.gap + 10 * MINUTE), 2 * MINUTE)
        elif self.beats >= 200 and span >= HOUR and self.jitter <= self.gap:
            return max(30 * self.gap, 2 * self.longest_gap, 15 * MINUTE)
        return inf
