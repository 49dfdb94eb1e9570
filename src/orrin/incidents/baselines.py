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
_FEWEST_IN_A_ROW, _BY_CHANCE = 3, 1e-4
_LATEST = 20
_FEWEST_BORNE_OUT = _FEWEST_REFUSED = 3
_MISTYPED = 5
"""Refusals in two intervals that are no more than a forgetful user's."""
_BUSY_FROM = 4
_LASTING, _FLOOD = 3, 50
"""Intervals that errors must span, unless there are so many lines."""
_CHRONIC = 10
"""An error that has lately come so often outside any incident comes in fits. It takes a flood."""
_OUTCOMES = (Sign.FAILED, Sign.SERVED)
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
    set_aside: set[int] = field(default_factory=set)
    """The recent intervals that belong to an incident, and so say nothing of what is usual."""
    last: float = 0.0
    in_a_row: int = 0
    row_began: float = 0.0
    """For failed requests: those since the last that was served."""

    def add(self, lines: int, time: float) -> None:
        interval, self.last = int(time // INTERVAL), time
        if interval not in self.recent:
            old = [each for each in self.recent if not 0 <= interval - each <= LONG // INTERVAL]
            aged = {each: self.recent.pop(each) for each in old}
            self.past = self._faded(time) + sum(aged[each] for each in aged.keys() - self.set_aside)
            self.set_aside -= aged.keys()
            self.time = time
        self.recent[interval] = self.recent.get(interval, 0) + lines

    def split(self, span: float, now: float) -> tuple[list[int], float]:
        """The lines of each interval within the span, and all those before it."""
        first = (now - span) // INTERVAL
        kept = {each: lines for each, lines in self.recent.items() if each not in self.set_aside}
        within = [lines for interval, lines in kept.items() if interval > first]
        return within, self._faded(now) + sum(kept.values()) - sum(within)

    def lately(self, span: float, now: float) -> int:
        """With those of incidents."""
        return sum(n for each, n in self.recent.items() if each > (now - span) // INTERVAL)

    def run(self, now: float) -> float:
        """Seconds since its first recent line, as a window."""
        first = min(self.recent.keys() - self.set_aside, default=now // INTERVAL)
        return min(max(now - (first - 1) * INTERVAL, SHORT), LONG)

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
    latest_seconds: list[float] = field(default_factory=list)
    """How long its latest requests took."""

    def add(self, count: Count) -> None:
        self.since = min(self.since or count.time, count.time)
        for subject in _subjects_of(count.subject):
            (rate := self._rate(count.sign, subject)).add(count.lines, count.time)
            if count.sign is Sign.FAILED and count.time > self.last_served(subject):
                rate.row_began = rate.row_began if rate.in_a_row else count.time
                rate.in_a_row += count.lines
            elif count.sign is Sign.SERVED and (
                failed := self.rates.get(f"{Sign.FAILED} {subject}")
            ):
                failed.in_a_row = 0

    def time(self, timings: list[Timing]) -> Iterator[Count]:
        """Learn from those that are not slow, and count those that are."""
        slow: dict[str, Count] = {}
        requests = [each.seconds for each in timings[-_LATEST:] if each.subject != QUERIES]
        self.latest_seconds = [*self.latest_seconds, *requests][-_LATEST:]
        for subject, time, seconds, line, number in timings:
            mean, seen = self.paces.get(subject, (0.0, 0))
            # A database is often set to log only its slow queries.
            is_slow = seconds >= _SLOW_FROM and (
                seconds >= _TIMES_SLOWER * exp(mean)
                if seen >= _FEWEST_TIMED
                else subject == QUERIES
            )
            if not is_slow:
                if seen or len(self.paces) < _MOST_RATES:
                    self.paces[subject] = (
                        mean + (log(seconds) - mean) / min(seen + 1, 200),
                        seen + 1,
                    )
            elif count := slow.get(subject):
                count.lines += 1
            else:
                slow[subject] = Count(
                    sign=Sign.SLOW, subject=subject, time=time, line=quoted(line), number=number
                )
        return iter(slow.values())

    def departs(self, sign: Sign, subject: str, now: float, *, is_borne_out: bool = False) -> float:
        """The window in which there are far more such lines than is usual, or 0.

        Requests take less if new errors have come with them, which `is_borne_out` says.
        """
        rate, (fewest_in_short, fewest_in_long) = self._rate(sign, subject), _FEWEST[sign]
        if is_borne_out:
            lines, usual = sum(rate.split(SHORT, now)[0]), self._usual(sign, subject, SHORT, now)
            if lines >= _FEWEST_BORNE_OUT and _is_far_above(lines, usual or 0.0):
                return SHORT
        if sign is Sign.FAILED and self._never_serves(subject, now):
            return now - rate.row_began + 1
        is_chronic = sign is Sign.ERROR and rate.split(LONG, now)[1] >= _CHRONIC
        if self._surges(sign, subject, _FLOOD if is_chronic else fewest_in_short, now):
            return SHORT
        within, _ = rate.split(span := rate.run(now), now)
        if is_chronic or sum(within) < fewest_in_long or not _is_lasting(within, fewest_in_long):
            return 0.0
        usual = self._usual(sign, subject, span, now, unseen=1)
        return span if usual is not None and _is_far_above(sum(within), usual) else 0.0

    def is_unusual(self, sign: Sign, subject: str, now: float) -> bool:
        """A lower bar, for lines that come beside other trouble or carry it on."""
        rate = self._rate(sign, subject)
        if sign is Sign.REFUSED and rate.lately(3 * INTERVAL, now) < _FEWEST_REFUSED:
            return False  # somebody mistyped a password
        usual, lines = self._usual(sign, subject, SHORT, now) or 0.0, rate.lately(SHORT, now)
        return usual < _RARE or lines > 2 * usual + 3 * sqrt(usual)

    def is_busy(self, now: float) -> bool:
        """Whether it serves so many requests that an outage would show within seconds."""
        served, _ = self._rate(Sign.SERVED, ALL).split(3 * INTERVAL, now)
        return len(served) > 1 and sum(served) >= _BUSY_FROM

    def failures(self, now: float) -> int:
        """Requests that have just failed, or been refused where that is new or in numbers."""
        failed = self._rate(Sign.FAILED, ALL).lately(2 * INTERVAL, now)
        refused = (rate for key, rate in self.rates.items() if key.startswith(f"{Sign.REFUSED} /"))
        for rate in refused:
            lines = rate.lately(2 * INTERVAL, now)
            failed += lines if rate.split(SHORT, now)[1] < 1 else lines > _MISTYPED
        return failed

    def last_served(self, route: str) -> float:
        return self.rates.get(f"{Sign.SERVED} {route}", Rate()).last

    def last_well(self, sign: Sign, subject: str) -> float:
        """When it last showed that such trouble was over: its route served, or a fresh start."""
        if sign in (Sign.ERROR, Sign.CRASH):
            return self.rates.get(f"{Sign.START} ", Rate()).last
        return self.last_served(subject)

    def active_routes(self, now: float) -> int:
        served = (rate for key, rate in self.rates.items() if key.startswith(f"{Sign.SERVED} /"))
        return sum(bool(rate.split(2 * SHORT, now)[0]) for rate in served)

    def set_aside(self, sign: Sign, subject: str, since: float) -> None:
        for rate in (self._rate(sign, each) for each in _subjects_of(subject)):
            rate.set_aside.update(each for each in rate.recent if each >= since // INTERVAL)

    def _never_serves(self, subject: str, now: float) -> bool:
        """For a quiet site or route: more failures in a row than chance would bring."""
        rate = self._rate(Sign.FAILED, subject)
        if rate.in_a_row < _FEWEST_IN_A_ROW or now - rate.row_began <= SHORT:
            return False
        served = self._rate(Sign.SERVED, subject).split(0, now)[1]
        failed_before = max(rate.split(0, now)[1] - rate.in_a_row, 0) + 1
        share = failed_before / (failed_before + served)
        return bool(share**rate.in_a_row < _BY_CHANCE)

    def _surges(self, sign: Sign, subject: str, fewest: int, now: float) -> bool:
        within, _ = self._rate(sign, subject).split(SHORT, now)
        if sum(within) < fewest or (sign is Sign.ERROR and not _is_lasting(within, fewest)):
            return False
        if (usual := self._usual(sign, subject, SHORT, now, unseen=1)) is None:
            return self._is_overwhelming(sign, sum(within), now)
        return _is_far_above(sum(within), usual)

    def _usual(
        self, sign: Sign, subject: str, span: float, now: float, unseen: int = 0
    ) -> float | None:
        """The lines to expect in a window. None if the log is too young to say.

        A short past hides rare failures of requests, so some that are `unseen` may be supposed.
        """
        within, before = self._rate(sign, subject).split(span, now)
        if sign is Sign.FAILED:  # a share, so that more traffic is no trouble
            served, served_before = self._rate(Sign.SERVED, subject).split(span, now)
            all_failed, all_served = (self._rate(s, ALL).split(span, now)[1] for s in _OUTCOMES)
            if all_served < 10:
                return None
            overall = (all_failed + unseen) / (all_failed + all_served)
            share = max(before / (before + served_before + 1), overall)
            return share * (sum(served) + sum(within))
        observed = -_MEMORY * expm1(-max(now - self.since - span, 0) / _MEMORY)
        return before / observed * span if observed >= 0.8 * span else None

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


def _is_far_above(lines: int, usual: float) -> bool:
    return lines > _TIMES_USUAL * usual + 3 * sqrt(usual)


def _is_lasting(intervals: list[int], fewest: int) -> bool:
    return len(intervals) >= min(fewest, _LASTING) or sum(intervals) >= _FLOOD


def _subjects_of(subject: str) -> tuple[str, ...]:
    """A request counts for its route and for all."""
    return (subject, ALL) if subject.startswith("/") else (subject,)
