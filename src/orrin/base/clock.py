"""Time, injected everywhere. Inside Orrin a time is seconds since the epoch."""

import time
from abc import ABC, abstractmethod
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from math import inf

from orrin.base.answering import time_sent
from orrin.base.errors import InputError

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR


class Clock(ABC):
    zone: tzinfo

    longest_nap = inf
    """For a worker that waits for a time of day."""

    @abstractmethod
    def time(self) -> float:
        """Seconds since the epoch. While a message is answered, it is when that was sent."""

    @abstractmethod
    def monotonic(self) -> float:
        """Seconds from an arbitrary start, for measuring how long work takes."""

    @abstractmethod
    def sleep(self, seconds: float) -> None:
        """Let time pass."""

    def local(self, timestamp: float) -> datetime:
        return datetime.fromtimestamp(timestamp, self.zone)

    def now(self) -> datetime:
        return self.local(self.time())

    def timestamp(self, moment: datetime) -> float:
        """Read a moment that names no zone as the user's local time."""
        return moment.replace(tzinfo=moment.tzinfo or self.zone).timestamp()


class SystemClock(Clock):
    """With no zone it follows the system's, which changes when a laptop travels."""

    longest_nap = MINUTE
    """A nap is timed by a clock that does not see suspension, or the wall clock being set."""

    def __init__(self, zone: tzinfo | None = None) -> None:
        self.zone = zone or _system_zone()
        self._look_again = inf if zone else time.monotonic() + MINUTE

    def time(self) -> float:
        if time.monotonic() >= self._look_again:
            self._look_again = time.monotonic() + MINUTE
            with suppress(LookupError, OSError, ValueError):  # it may be half changed
                self.zone = _system_zone()
        return time_sent() or time.time()

    def monotonic(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class VirtualClock(Clock):
    """A clock that moves only when told to. The zone of `start` is the user's zone."""

    def __init__(self, start: datetime) -> None:
        if start.tzinfo is None:
            raise InputError("a VirtualClock needs a start time with a time zone")
        self.zone = start.tzinfo
        self._time = start.timestamp()

    def time(self) -> float:
        return time_sent() or self._time

    def monotonic(self) -> float:
        return self._time

    def sleep(self, seconds: float) -> None:
        self._time += seconds

    def advance(self, delta: timedelta) -> None:
        """Let time pass with no cycles, as when Orrin is closed or the machine is suspended."""
        self._time += delta.total_seconds()


def _system_zone() -> tzinfo:
    from tzlocal import reload_localzone

    time.tzset()
    return reload_localzone()


def is_same_time_of_day(gap: float) -> bool:
    """Whether two moments this far apart are, allowing for a change of the clocks.

    >>> is_same_time_of_day(2 * DAY - HOUR), is_same_time_of_day(DAY + 2 * HOUR)
    (True, False)
    """
    return min(gap % DAY, -gap % DAY) <= 75 * MINUTE


def decay(elapsed: float, half_life: float) -> float:
    """The share left after `elapsed` seconds. A clock set back leaves all of it.

    >>> decay(20, half_life=10), decay(-5, half_life=10)
    (0.25, 1.0)
    """
    return float(0.5 ** (max(elapsed, 0.0) / half_life))
