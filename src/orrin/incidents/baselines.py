"""What is usual in one log, and whether its last minutes depart from that."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import exp, expm1, log, sqrt

from orrin.base.clock import DAY, MINUTE
from orrin.senses.logs.activity import INTERVAL, QUERIES, Count, Sign, Timing, quoted

SHORT, LONG = MINUTE, 10 * MINUTE
"""The two windows: one for a gross change, and one for a quiet log."""

ALL = "*"
"""Stands for every route."""

_MEMORY = DAY
_MOST_RATES = 1000
_TIMES_USUAL = 4
_SLOW_FROM, _TIMES_SLOWER, _FEWEST_TIMED = 1.0, 10, 10
_RARE = 0.2
_LASTING, _FLOOD = 3, 50
"""Intervals that errors must span, unless there are so many lines."""
_CHRONIC = 10
"""An error that has lately come so often outside any incident comes in fits. It takes a flood."""
_FEWEST = {
    Sign.ERROR: (10, 5),
    Sign.CRASH: (1, 1),
    Sign.FAILED: (5, 5),
    Sign.REFUSED: (30, 100),
    Sign.SLOW: (3, 5),
}
"""Lines that it takes, in the short window and in the long."""

TROUBLES = frozenset(_FEWEST)


@dataclass(slots=True)
class Rate:
    recent: dict[int, int] = field(default_factory=dict)
    """By interval, for the long window."""
    past: float = 0.0
    """The lines before that, fading."""
    time: float = 0.0

    def add(self, lines: int, time: float) -> None:
        interval = int(time // INTERVAL)
        if interval not in self.recent:
            old = [each for each in self.recent if not 0 <= interval - each <= LONG // INTERVAL]
            self.past = self._faded(time) + sum(map(self.recent.pop, old))
            self.time = time
        self.recent[interval] = self.recent.get(interval, 0) + lines

    def split(self, span: float, now: float) -> tuple[list[int], float]:
        """The lines of each interval within the span, and all those before it."""
        first = (now - span) // INTERVAL
        within = [lines for interval, lines in self.recent.items() if interval > first]
        return within, self._faded(now) + sum(self.recent.values()) - sum(within)

    def _faded(self, now: float) -> float:
        return self.past * exp(-max(now - self.time, 0) / _MEMORY)


@dataclass(slots=True)
class Baseline:
    since: float = 0.0
    rates: dict[str, Rate] = field(default_factory=dict)
    paces: dict[str, tuple[float, int]] = field(default_factory=dict)
    """For what is timed: the mean logarithm of its seconds, and how many were seen."""
    ports: list[str] = field(default_factory=list)
    """Those that its program has said it listens on."""

    def add(self, count: Count) -> None:
        self.since = min(self.since or count.time, count.time)
        for subject in subjects_of(count):
            self._rate(count.sign, subject).add(count.lines, count.time)

    def time(self, timings: list[Timing]) -> Iterator[Count]:
        """Learn from those that are not slow, and count those that are."""
        slow: dict[str, Count] = {}
        for subject, time, seconds, record in timings:
            mean, seen = self.paces.get(subject, (0.0, 0))
            # A database is often set to log only its slow queries.
            is_judged = seen >= _FEWEST_TIMED or subject == QUERIES
            limit = max(_SLOW_FROM, _TIMES_SLOWER * exp(mean) * (seen >= _FEWEST_TIMED))
            if not (is_judged and seconds >= limit):
                if seen or len(self.paces) < _MOST_RATES:
                    self.paces[subject] = (
                        mean + (log(seconds) - mean) / min(seen + 1, 200),
                        seen + 1,
                    )
            elif count := slow.get(subject):
                count.lines += 1
            else:
                slow[subject] = Count(
                    sign=Sign.SLOW, subject=subject, time=time, line=quoted(record)
                )
        return iter(slow.values())

    def departs(self, sign: Sign, subject: str, now: float) -> float:
        """The window in which there are far more such lines than is usual, or 0."""
        for span, fewest in zip((SHORT, LONG), _FEWEST[sign], strict=True):
            within, _ = self._rate(sign, subject).split(span, now)
            lines = sum(within)
            is_lasting = len(within) >= min(fewest, _LASTING) or lines >= _FLOOD
            if sign is Sign.ERROR and self._rate(sign, subject).split(LONG, now)[1] >= _CHRONIC:
                is_lasting = is_lasting and span == SHORT and lines >= _FLOOD
            if lines < fewest or not (is_lasting or (span == SHORT and sign is not Sign.ERROR)):
                continue
            usual = self.usual(sign, subject, span, now)
            if usual is None and span == SHORT and self._is_overwhelming(sign, lines, now):
                return span
            if usual is not None and lines > _TIMES_USUAL * usual + 3 * sqrt(usual):
                return span
        return 0.0

    def is_unusual(self, sign: Sign, subject: str, now: float) -> bool:
        """A lower bar, for lines that come beside other trouble or carry it on."""
        usual = self.usual(sign, subject, SHORT, now) or 0.0
        lines = sum(self._rate(sign, subject).split(SHORT, now)[0])
        return usual < _RARE or lines > 2 * usual + 3 * sqrt(usual)

    def usual(self, sign: Sign, subject: str, span: float, now: float) -> float | None:
        """The lines to expect in a window. None if the log is too young to say."""
        _, before = self._rate(sign, subject).split(span, now)
        if sign is Sign.FAILED:  # a share, so that more traffic is no trouble
            served, served_before = self._rate(Sign.SERVED, subject).split(span, now)
            failed, _ = self._rate(sign, subject).split(span, now)
            all_failed, all_served = (self._rate(s, ALL).split(span, now)[1] for s in _OUTCOMES)
            if all_served < 10:
                return None
            # One more than was seen, since a short past hides rare failures.
            overall = (all_failed + 1) / (all_failed + all_served)
            return max(before / (before + served_before + 1), overall) * (sum(served) + sum(failed))
        observed = -_MEMORY * expm1(-max(now - self.since - span, 0) / _MEMORY)
        return before / observed * span if observed >= 0.8 * span else None

    def is_busy(self, now: float) -> bool:
        """Whether it serves so many requests that an outage would show within seconds."""
        served, _ = self._rate(Sign.SERVED, ALL).split(3 * INTERVAL, now)
        return len(served) > 1 and sum(served) >= 15

    def is_failing(self, now: float) -> bool:
        return bool(self._rate(Sign.FAILED, ALL).split(2 * INTERVAL, now)[0])

    def active_routes(self, now: float) -> int:
        served = (rate for key, rate in self.rates.items() if key.startswith(f"{Sign.SERVED} /"))
        return sum(bool(rate.split(2 * SHORT, now)[0]) for rate in served)

    def set_aside(self, sign: Sign, subject: str, since: float) -> None:
        """An incident's lines are no part of what is usual."""
        recent = self._rate(sign, subject).recent
        for interval in [each for each in recent if each >= since // INTERVAL]:
            del recent[interval]

    def _is_overwhelming(self, sign: Sign, lines: int, now: float) -> bool:
        """With no past to go by, trouble must outweigh all else in the log."""
        healthy = (self._rate(*key) for key in ((Sign.SERVED, ALL), (Sign.ROUTINE, "")))
        others = sum(sum(rate.split(SHORT, now)[0]) for rate in healthy)
        return sign is Sign.CRASH or lines >= max(others, 20 if sign is Sign.ERROR else 5)

    def _rate(self, sign: Sign, subject: str) -> Rate:
        if (key := f"{sign} {subject}") not in self.rates:
            if len(self.rates) >= _MOST_RATES:
                stalest = sorted(self.rates, key=lambda each: self.rates[each].time)
                self.rates = {each: self.rates[each] for each in stalest[_MOST_RATES // 10 :]}
            self.rates[key] = Rate()
        return self.rates[key]


_OUTCOMES = (Sign.FAILED, Sign.SERVED)


def subjects_of(count: Count) -> tuple[str, ...]:
    """A request counts for its route and for all. Refusals are followed only overall."""
    if count.sign is Sign.REFUSED:
        return (ALL,)
    return (count.subject, ALL) if count.subject.startswith("/") else (count.subject,)
