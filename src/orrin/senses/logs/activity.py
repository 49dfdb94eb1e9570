"""Counts what a log's lines say of their program's health: errors, requests, delays, restarts."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.senses.logs import requests
from orrin.senses.logs.levels import Level, is_crash
from orrin.senses.logs.records import Record

INTERVAL = 10
"""Seconds of lines that are counted together."""

_MOST_DETAILS = 40
_START = re.compile(r"(?i)\b(?:listening|ready to accept|running mode|booting|started|serving)\b")
_STOP = re.compile(r"(?i)\b(?:shutdown request|shutting down|sigterm|signal: term|is shut down)\b")
_POSTGRES_DETAIL = re.compile(r"\b(?:DETAIL|HINT|STATEMENT|CONTEXT):  ")
_QUERY = re.compile(r"(?i)\b(?:statement|query|execute)")


class Sign(StrEnum):
    ERROR = "error"
    CRASH = "crash"
    FAILED = "failed"
    """A request that got a 5xx."""
    REFUSED = "refused"
    """A request that got a 401 or 403."""
    SLOW = "slow"
    SERVED = "served"
    ROUTINE = "routine"
    START = "start"
    STOP = "stop"


QUERIES = "queries"


@dataclass(slots=True, kw_only=True)
class Count:
    """Like lines within one interval. The first stands for them all."""

    sign: Sign
    subject: str
    """An error's pattern, a request's route, or `QUERIES`."""
    time: float
    lines: int = 1
    line: str = ""
    level: Level = Level.INFO
    theme: str = ""
    """That of the percept which tells of such a line when it is new."""
    gist: str = ""
    status: int = 0
    exception: str = ""
    details: list[str] = field(default_factory=list)


class Timing(NamedTuple):
    subject: str
    time: float
    seconds: float
    record: Record


class _Kind(NamedTuple):
    """What the lines of a pattern are, judged once from one of them."""

    sign: Sign
    is_request: bool
    is_timed: bool


@dataclass(slots=True)
class Activity:
    counts: dict[tuple[int, Sign, str], Count] = field(default_factory=dict)
    timings: list[Timing] = field(default_factory=list)
    has_trouble: bool = False


class ActivityCounter:
    def __init__(self) -> None:
        self.activity = Activity()
        self._kinds: dict[str, _Kind] = {}
        self._open: Count | None = None

    def take(self) -> Activity:
        activity, self.activity, self._open = self.activity, Activity(), None
        return activity

    def add(self, record: Record, pattern: str, time: float) -> Count | None:
        """Returns the count if this line is its first and shows trouble, to be filled in."""
        if self._open and _POSTGRES_DETAIL.search(record.text, 0, 200):
            self.add_detail(record, is_exception=False)
            return None
        self._open = None
        sign, is_request, is_timed = self._kinds.get(pattern) or self._judge(record, pattern)
        subject, status = pattern if sign in (Sign.ERROR, Sign.CRASH) else "", 0
        if is_request and (request := requests.request_in(record.text)):
            status, subject = request.status, request.route
            sign = _sign_of(status)
        if is_timed and sign is not Sign.FAILED and (seconds := requests.seconds_in(record.text)):
            self.activity.timings.append(
                Timing(subject if status else QUERIES, time, seconds, record)
            )
        if count := self.activity.counts.get(key := (int(time // INTERVAL), sign, subject)):
            count.lines += 1
            count.time = time
            return None
        count = self.activity.counts[key] = Count(sign=sign, subject=subject, time=time)
        if sign in (Sign.SERVED, Sign.ROUTINE):
            return None
        count.line, count.level, count.status = quoted(record), record.wording.level, status
        self.activity.has_trouble, self._open = True, count
        return count

    def add_detail(self, record: Record, *, is_exception: bool) -> None:
        if count := self._open:
            if is_exception:
                count.exception = printable(shorten(mask_secrets(record.body), 300))
            count.details = [*count.details[-_MOST_DETAILS:], quoted(record)]

    def _judge(self, record: Record, pattern: str) -> _Kind:
        text, level = record.text, record.wording.level
        if level.is_trouble:
            sign = Sign.CRASH if is_crash(record.body) else Sign.ERROR
        else:
            starts = Sign.START if _START.search(text) else Sign.ROUTINE
            sign = Sign.STOP if _STOP.search(text) else starts
        request = requests.request_in(text)
        is_request = bool(request and (not level.is_trouble or request.status >= 500))
        is_timed = (is_request or _QUERY.search(text)) and requests.seconds_in(text)
        kind = self._kinds[pattern] = _Kind(sign, is_request, bool(is_timed))
        return kind


def quoted(record: Record) -> str:
    return printable(mask_secrets(record.text)[:400])


def _sign_of(status: int) -> Sign:
    if status >= 500:
        return Sign.FAILED
    return Sign.REFUSED if status in (401, 403) else Sign.SERVED
