"""Regular lines that have stopped."""

import re
from dataclasses import dataclass
from math import inf

from orrin.base.clock import HOUR, MINUTE
from orrin.senses.logs.levels import Level
from orrin.senses.logs.patterns import Pattern, PatternSet

LISTEN_EVERY = MINUTE
_AWAY = 3 * MINUTE
_LONGEST_JOB = 3 * HOUR
_SLOWEST_WORK = 25.0
"""Seconds between lines. A slower line that keeps time comes from a timer."""

_SIGN_OF_LIFE = re.compile(r"(?i)heart.?beat|alive|health|watchdog|\b(?:ping|pong|poll|tick)")


@dataclass(slots=True)
class Uptime:
    """Running time: the clock's time, less what was spent closed or suspended."""

    last: float = 0.0
    closed: float = 0.0
    returned: float = 0.0
    """When it last came back."""

    def tick(self, now: float) -> bool:
        """Returns whether Orrin has been away since the last tick."""
        gap, self.last = now - self.last if self.last else 0.0, now
        away = not 0 <= gap <= _AWAY
        self.closed += gap * away
        self.returned = now if away else self.returned
        return away

    @property
    def running(self) -> float:
        return self.last - self.closed


def due_time(pattern: Pattern) -> float:
    """The running time at which it will be missed. An error that stops is not missed."""
    rhythm = pattern.rhythm
    if pattern.level is not Level.INFO or pattern.is_history or rhythm.missing:
        return inf
    return rhythm.last + rhythm.allowance()


def overdue(pattern_set: PatternSet, running: float) -> list[Pattern]:
    return [pattern for pattern in pattern_set.patterns.values() if due_time(pattern) <= running]


def miss(pattern_set: PatternSet, late: list[Pattern]) -> list[Pattern]:
    """Mark them as missing, and return those that are news.

    A line that fell silent along with one already missing is part of the same outage.
    """
    known = pattern_set.patterns.values()
    latest = max((pattern.rhythm.last for pattern in known), default=0.0)
    outages = [p.rhythm.last for p in known if p.rhythm.missing and not _is_work_done(p, latest)]
    news = []
    for pattern in sorted(late, key=lambda each: each.rhythm.gap):
        rhythm = pattern.rhythm
        rhythm.missing = True
        if _is_work_done(pattern, latest):
            continue
        is_known = any(abs(began - rhythm.last) <= rhythm.allowance() for began in outages)
        if rhythm.silences.is_news(pattern.last_seen) and not is_known:
            news.append(pattern)
    return news


def _is_work_done(pattern: Pattern, latest: float) -> bool:
    """Whether it was only the traffic of a busy period, after which the whole log went quiet."""
    rhythm = pattern.rhythm
    is_timed = rhythm.gap > _SLOWEST_WORK or _SIGN_OF_LIFE.search(" ".join(pattern.template))
    return (
        not (is_timed and rhythm.keeps_time())
        and rhythm.longest_run < _LONGEST_JOB
        and latest - rhythm.last < rhythm.allowance() / 2
    )
