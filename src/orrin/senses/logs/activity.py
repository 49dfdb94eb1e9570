"""Counts what a log's lines say of their program's health: errors, requests, delays, restarts."""

import re
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.senses.logs import requests
from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.levels import Level, is_crash
from orrin.senses.logs.records import Record, as_read

INTERVAL = 10
"""Seconds of lines that are counted together."""

NEIGHBOURS = 3
"""Lines kept on each side of one that shows trouble."""

_MOST_DETAILS = 40
_START = re.compile(
    r"(?i)\b(?:listening|ready to accept|running mode|booting|started(?! by pid)|serving)\b"
)
_STOP = re.compile(
    r"(?i)^(?!.*worker).*\b(?:shutdown request|shutting down|sigterm|signal: term|is shut down)\b"
)
"""A worker's is a part of any reload."""
_KILLED = re.compile(r"(?i)\b(?:terminated|killed|exited) (?:by|on|with) signal (?:[46-9]|11)\b")
_POSTGRES_DETAIL = re.compile(r"\b(?:DETAIL|HINT|STATEMENT|CONTEXT):  ")
_QUERY = re.compile(r"(?i)\b(?:statement|query|execute)")
_LOCK_WAIT = re.compile(r"(?i)\b(?:still waiting for \w*lock|lock wait)")
_THROWN = re.compile(r"(?:Caused by: )?([\w.$]{0,120})")


class Sign(StrEnum):
    ERROR = "error"
    CRASH = "crash"
    FAILED = "failed"
    """A request that got a 5xx."""
    REFUSED = "refused"
    """A request that got a 401 or 403."""
    SLOW = "slow"
    BLOCKED = "blocked"
    """A query waits for a lock."""
    SERVED = "served"
    ROUTINE = "routine"
    START = "start"
    STOP = "stop"
    DOWN = "down"
    UNUSUAL = "unusual"
    """These two are not of lines: a check or the host is failing; a series has departed."""


QUERIES = "queries"
_HEALTHY = frozenset({Sign.SERVED, Sign.ROUTINE})


@dataclass(slots=True, kw_only=True)
class Count:
    """Like lines within one interval. The first stands for them all."""

    sign: Sign
    subject: str
    """An error's pattern and exception, a request's route, or `QUERIES`."""
    time: float
    lines: int = 1
    line: str = ""
    number: int = 0
    """That line's, in its file. 0 if it is not known."""
    level: Level = Level.INFO
    theme: str = ""
    """That of the percept which tells of such a line when it is new."""
    gist: str = ""
    status: int = 0
    exception: str = ""
    details: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


class Source(NamedTuple):
    """Where and when a line was written, as far as is known."""

    number: int = 0
    written: float | None = None


class Timing(NamedTuple):
    subject: str
    time: float
    seconds: float
    line: str
    """Not yet masked."""
    number: int


class LineKind(NamedTuple):
    pattern: str
    level: Level
    status: int
    route: str
    """Only of a request that went wrong."""


class _Meaning(NamedTuple):
    """What the lines of a pattern are, judged once from one of them."""

    sign: Sign
    subject: str
    is_request: bool
    is_timed: bool
    is_repeatable: bool


_Key = tuple[int, Sign, str]
_Tallied = tuple[int, LineKind]


class Entry(NamedTuple):
    """Where a line was counted."""

    meaning: _Meaning
    key: _Key
    tallied: _Tallied

    @property
    def needs_text(self) -> bool:
        """Whether each line like it has a route or a time to be read."""
        return self.meaning.is_request or self.meaning.is_timed


@dataclass(slots=True)
class _Sample:
    """A line with what surrounds it. Masking is slow, so only a count's first is quoted."""

    key: _Key
    record: Record
    source: Source
    before: tuple[str, ...]
    details: deque[str] = field(default_factory=lambda: deque(maxlen=_MOST_DETAILS))
    exception: str = ""
    after: list[str] = field(default_factory=list)
    count: Count | None = None


@dataclass(slots=True)
class Activity:
    counts: dict[_Key, Count] = field(default_factory=dict)
    timings: list[Timing] = field(default_factory=list)
    tallies: Counter[_Tallied] = field(default_factory=Counter)
    """By the second in which they were written."""
    quoted: list[tuple[Count, float]] = field(default_factory=list)
    """The counts that have just got their lines, or more lines after them, and when it was."""
    has_trouble: bool = False


class ActivityCounter:
    """It serves one log, from read to read."""

    def __init__(self) -> None:
        self.activity = Activity()
        self.last_entry: Entry | None = None
        """Of the last line, if others like it can be counted with `repeat`."""
        self._meanings: dict[str, _Meaning] = {}
        self._recent: deque[str] = deque(maxlen=NEIGHBOURS)
        self._open: _Sample | None = None
        self._samples: dict[_Key, _Sample] = {}
        self._unfinished: list[_Sample] = []
        """Those that lack some of the lines after them."""
        self._extended: dict[int, _Sample] = {}

    def take(self) -> Activity:
        activity, self.activity, self._open = self.activity, Activity(), None
        # In a burst, each line is the neighbour of several. A repeat was never parsed.
        quote = cache(lambda line: quoted(as_read(line)))
        for key, sample in self._samples.items():
            sample.count = count = activity.counts[key]
            count.line, count.number = quote(sample.record.text), sample.source.number
            count.before = list(map(quote, sample.before))
            count.details = list(map(quote, sample.details))
            count.exception = printable(shorten(mask_secrets(sample.exception), 300))
            self._extended[id(sample)] = sample
        for sample in self._extended.values():
            if sample.count:
                sample.count.after[:] = map(quote, sample.after)
                activity.quoted.append((sample.count, sample.source.written or 0.0))
        self._samples, self._extended = {}, {}
        return activity

    def add(self, record: Record, pattern: str, time: float, source: Source) -> Count | None:
        """Returns the count if this line is its first and shows trouble, to be filled in."""
        if self._open and _POSTGRES_DETAIL.search(record.text, 0, 200):
            self.add_detail(record, is_exception=False)
            return None
        self._open = None
        if self._unfinished:
            self._extend(record.text)
        meaning = self._meanings.get(pattern) or self._judge(record, pattern)
        sign, subject, status = _read(meaning, record.text)
        key, level = (int(time // INTERVAL), sign, subject), record.wording.level
        count = self.activity.counts.get(key)
        is_first = count is None
        if count is None:
            grave = Level.ERROR if sign is Sign.CRASH and not level.is_trouble else level
            count = Count(
                sign=sign, subject=subject, time=time, lines=0, level=grave, status=status
            )
            self.activity.counts[key] = count
        count.time = time
        if sign not in _HEALTHY:
            self.activity.has_trouble = True
            self._open = _Sample(key, record, source, tuple(self._recent))
            if is_first:
                self._keep(self._open)
        self.last_entry = tallied = None
        if source.written:
            kind = LineKind(pattern, level, status, subject * (status >= 400))
            tallied = int(source.written), kind
            if meaning.is_repeatable:
                self.last_entry = Entry(meaning, key, tallied)
        self._enter(count, meaning, tallied, record.text, source.number, record.seconds)
        return count if is_first and self._open else None

    def repeat(self, entry: Entry, line: Line) -> bool:
        """Count a line of the same shape, or return False if it must be added in full."""
        meaning, key, tallied = entry
        text = line.text.rstrip()
        if meaning.is_request:
            (second, kind), (sign, route, status) = tallied, _read(meaning, text)
            if status != kind.status:
                return False
            key = key[0], sign, route
            if kind.route:
                tallied = second, kind._replace(route=route)
        count = self.activity.counts.get(key)
        if count is None:
            return False
        if self._unfinished:
            self._extend(text)
        self._enter(count, meaning, tallied, text, line.number)
        return True

    def add_detail(self, record: Record, *, is_exception: bool) -> None:
        self.last_entry = None
        if sample := self._open:
            sample.details.append(record.text)
            if is_exception and sample.key[1] in (Sign.ERROR, Sign.CRASH):
                sample.exception = record.body
                self._recount(sample)

    def _enter(
        self,
        count: Count,
        meaning: _Meaning,
        tallied: _Tallied | None,
        line: str,
        number: int,
        seconds: float | None = None,
    ) -> None:
        """Count, tally and time one line. `seconds` is what a field of its own says."""
        count.lines += 1
        if tallied:
            self.activity.tallies[tallied] += 1
        is_timed = meaning.is_timed and count.sign is not Sign.FAILED
        if is_timed and (seconds := seconds or requests.seconds_in(line)):
            subject = count.subject if count.status else QUERIES
            self.activity.timings.append(Timing(subject, count.time, seconds, line, number))
        self._recent.append(line)

    def _recount(self, sample: _Sample) -> None:
        """One line that reports two kinds of exception stands for two errors."""
        counts, (interval, sign, subject) = self.activity.counts, sample.key
        thrown = _THROWN.match(sample.exception)
        subject = f"{subject.partition(' ')[0]} {mask_secrets(thrown[1]) if thrown else ''}"
        old, key = counts[sample.key], (interval, sign, subject)
        old.lines -= 1
        if not old.lines:
            del counts[sample.key], self._samples[sample.key]
        sample.key = key
        if key not in counts:
            counts[key] = replace(old, subject=subject, lines=0, after=[])
            self._keep(sample)
        counts[key].lines += 1

    def _keep(self, sample: _Sample) -> None:
        self._samples[sample.key] = sample
        if not any(each is sample for each in self._unfinished):
            self._unfinished.append(sample)

    def _extend(self, line: str) -> None:
        for sample in self._unfinished:
            sample.after.append(line)
            self._extended[id(sample)] = sample
        self._unfinished = [each for each in self._unfinished if len(each.after) < NEIGHBOURS]

    def _judge(self, record: Record, pattern: str) -> _Meaning:
        text, level = record.text, record.wording.level
        if level.is_trouble:
            sign = Sign.CRASH if is_crash(record.body) or _KILLED.search(text) else Sign.ERROR
        else:
            signs = (_KILLED, Sign.CRASH), (_LOCK_WAIT, Sign.BLOCKED), (_STOP, Sign.STOP)
            found = (s for form, s in (*signs, (_START, Sign.START)) if form.search(text))
            sign = next(found, Sign.ROUTINE)
        request = requests.request_in(text)
        is_request = bool(request and (not level.is_trouble or request.status >= 500))
        is_timed = (is_request or _QUERY.search(text)) and (
            record.seconds or requests.seconds_in(text)
        )
        meaning = self._meanings[pattern] = _Meaning(
            sign,
            pattern if sign in (Sign.ERROR, Sign.CRASH) else "",
            is_request,
            bool(is_timed),
            is_repeatable=is_request == bool(request) and not _POSTGRES_DETAIL.search(text, 0, 200),
        )
        return meaning


def quoted(line: str) -> str:
    return printable(mask_secrets(line)[:400])


def _read(meaning: _Meaning, line: str) -> tuple[Sign, str, int]:
    """Its sign, subject and status."""
    if meaning.is_request and (request := requests.request_in(line)):
        return _sign_of(request.status), request.route, request.status
    return meaning.sign, meaning.subject, 0


def _sign_of(status: int) -> Sign:
    if status >= 500:
        return Sign.FAILED
    return Sign.REFUSED if status in (401, 403) else Sign.SERVED
