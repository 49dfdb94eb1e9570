"""Finds the timestamp in a line's header, and supplies what it leaves out."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta, tzinfo
from itertools import pairwise

from orrin.base.clock import DAY
from orrin.senses.timestamps import MONTHS, NO_YEAR, read_timestamp

Timestamp = re.Match[str]

_MONTH = rf"(?i:{'|'.join(MONTHS)})[a-zA-Z]{{0,6}}\.?"
_TIMESTAMP = re.compile(
    rf"""(?x)(?<![\w.:/-])(?=[\dA-Zadfjmnos])(?:
    (?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{{0,6}},?\ )?
    (?:(?P<date>\d{{1,4}}[-/.]\d\d?(?:[-/.]\d{{1,4}})?|\d{{8}}|\d{{6}}|[IWEF](?:\d{{4}}){{1,2}}
        |{_MONTH}\ {{1,2}}\d\d?(?:,?\ \d{{4}})?|\d\d?\.?[-/\ ]{_MONTH}(?:[-/\ ]\d{{2,4}})?)
        (?:[T_:|@\t-]|,?\ {{1,2}}|\ [-@]\ |\ at\ ))?
    (?P<clock>\d\d?:\d\d?:\d\d?|(?(date)(?:\d\d([.-])\d\d\3\d\d|\d\d?:\d\d|\d{{6}})|(?!)))
    (?:[.,:]\d{{1,9}})?(?:\ ?(?P<half>[AaPp][Mm])\b)?
    (?P<zone>Z|\ ?[+-]\d\d:?\d\d|[+-]\d\d|\ (?:UTC|GMT)|\ (?:[A-Z]{{1,2}}[SD]T|[CEW]ET))?
    (?:\ (?P<year>(?:19|20)\d\d)(?=\]))?
    |(?P<epoch>[12]\d{{9}})(?:\d{{3}}){{0,3}}(?:\.\d+)?
    )(?!\w)"""
)
_REACH = 130
_PROSE = re.compile(r"\b(?:at|on|since|until|from|to|for|by|of|is|was|after|before)\b")
_FIELDS = re.compile(r"\d+|(?<![A-Za-z])[A-Za-z]{3}")
_THREE_NUMBERS = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d|\d{4})")


def find(line: str) -> Timestamp | None:
    """The first timestamp, unless what comes before it reads as a sentence and not as a header.

    >>> find("E, [2027-03-01T09:00:00.5Z #7] boom")[0], find("backup failed at 2027-03-01 09:00")
    ('2027-03-01T09:00:00.5Z', None)
    """
    timestamp = _TIMESTAMP.search(line, 0, _REACH)
    if timestamp is None or timestamp.start() < 2:
        return timestamp
    before = line[: timestamp.start()]
    most = 5 if timestamp["date"] or not before[0].isalpha() else 0 if timestamp["epoch"] else 2
    return timestamp if len(before.split()) <= most and not _PROSE.search(before.lower()) else None


def find_repeat(line: str, first: Timestamp) -> Timestamp:
    """Collectors put a timestamp of their own before the program's. This is the last of them."""
    timestamp = first["epoch"] and _TIMESTAMP.search(line, first.end(), first.end() + 80)
    if not (timestamp and timestamp["date"]):
        return first
    between = line[first.end() : timestamp.start()]
    is_header = len(between.split()) <= 2 and ":" not in between[-2:]
    return timestamp if is_header and not _PROSE.search(between.lower()) else first


def is_ambiguous(timestamp: Timestamp) -> bool:
    return bool(_THREE_NUMBERS.fullmatch(timestamp["date"] or ""))


def likely_orders(spellings: Iterable[str]) -> list[str]:
    """The orders of day, month and year under which a log's dates lie closest together.

    Several remain if the dates cannot tell them apart; the most customary is first.

    >>> likely_orders(["01/02/2027", "02/02/2027"]), likely_orders(["01/02/2027"])
    (['dmy'], ['mdy', 'dmy'])
    """
    spellings = list(spellings)
    readings: dict[tuple[date, ...], str] = {}
    for order in _customary_orders(spellings[0]):
        with suppress(ValueError):
            readings.setdefault(tuple(_in_order(each, order) for each in spellings), order)
    spans = {o: sum(abs(b - a).days for a, b in pairwise(days)) for days, o in readings.items()}
    return [order for order, span in spans.items() if span == min(spans.values())]


class Calendar:
    """Turns one log's timestamps into times. What one leaves out follows from the last."""

    def __init__(self, zone: tzinfo, now: float) -> None:
        self.order = ""
        """Of day, month and year, in dates that do not show it. Unset: the most customary."""
        self._zone = zone
        self._now = now
        self._last: float | None = None
        self._minute: tuple[object, ...] = ()
        self._minute_starts = 0.0

    def time_of(self, timestamp: Timestamp) -> float | None:
        """To the second. None for a date that does not exist."""
        if timestamp["epoch"]:
            return float(timestamp["epoch"])
        clock = timestamp["clock"]
        parts = clock.split(":") if ":" in clock else re.findall(r"\d\d", clock)
        minute = (parts[0], parts[1], *timestamp.group("date", "half", "zone", "year"))
        if minute != self._minute:
            try:
                self._minute_starts = self._start_of(timestamp, int(parts[0]), int(parts[1]))
            except (ValueError, OverflowError):
                return None
            self._minute, self._last = minute, self._minute_starts
        return self._minute_starts + (int(parts[2]) if len(parts) > 2 else 0)

    def _start_of(self, timestamp: Timestamp, hour: int, minute: int) -> float:
        half, zone = timestamp["half"] if hour <= 12 else None, timestamp["zone"]
        clock = f"{hour:02}:{minute:02}{half or ''}{zone or ''}"
        moments = [read_timestamp(f"{day} {clock}") for day in self._days(timestamp)]
        times = [
            moment.replace(tzinfo=moment.tzinfo or self._zone, fold=fold).timestamp()
            for moment in moments
            for fold in (0, 1)
        ]
        times = [time for time in times if 0 <= time < self._now + 36500 * DAY]
        if (last := self._last) is None:
            past = [time for time in times if time <= self._now + DAY] or times
            return min(time for time in past if time > max(past) - DAY / 2)
        # Lines may be a little out of order, but time mostly moves on.
        return min(times, key=lambda time: (time < last - 120, abs(time - last)))

    def _days(self, timestamp: Timestamp) -> list[date]:
        """Every day that the timestamp could mean."""
        near = datetime.fromtimestamp(self._last or self._now, self._zone).date()
        spelling = timestamp["date"]
        if not spelling:
            return [near, near + timedelta(1)] if self._last else [near]
        if is_ambiguous(timestamp):
            return [_in_order(spelling, self.order or next(iter(likely_orders([spelling])), "dmy"))]
        year, month, day = _fields(spelling)
        if year := year or int(timestamp["year"] or 0):
            return [date(_whole_year(year), month, day)]
        days = []
        for year in (near.year - 1, near.year, near.year + 1):
            with suppress(ValueError):
                days.append(date(year, month, day))
        return [each for each in days if not self._last or abs(each - near).days < 330]


def _fields(spelling: str) -> tuple[int, int, int]:
    """The year, or 0 if there is none, the month and the day."""
    if re.search("[A-Za-z]{3}", spelling):
        day = read_timestamp(" ".join(_FIELDS.findall(spelling)), day_first=spelling[0].isdigit())
        return 0 if day.year == NO_YEAR else day.year, day.month, day.day
    numbers = list(map(int, _FIELDS.findall(spelling)))
    if len(numbers) == 1:
        return numbers[0] // 10_000, numbers[0] // 100 % 100, numbers[0] % 100
    if len(numbers) == 2:
        return (0, numbers[0], numbers[1]) if numbers[0] <= 12 else (0, numbers[1], numbers[0])
    return numbers[0], numbers[1], numbers[2]


def _customary_orders(spelling: str) -> tuple[str, ...]:
    if spelling[-4:].isdigit():
        return ("dmy",) if "." in spelling else ("mdy", "dmy")
    return ("dmy", "ymd") if "." in spelling else ("ymd", "mdy", "dmy")


def _in_order(spelling: str, order: str) -> date:
    field = dict(zip(order, map(int, _FIELDS.findall(spelling)), strict=True))
    return date(_whole_year(field["y"]), field["m"], field["d"])


def _whole_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 70 else 1900)
