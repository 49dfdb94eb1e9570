"""Times as they are written in cells."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import pairwise
from statistics import median

from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.senses.tables.errors import AmbiguityError
from orrin.senses.timestamps import MONTHS, read_timestamp, without_asides

CLOCK = re.compile(r"(?i)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\.?)?")

_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?ix) (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?
    (?: \d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}} | (?:19|20)\d\d[-/]?[01]\d(?:[0-3]\d(?:\d{{4,6}})?)?
      | (?P<first>\d{{1,2}}) (?P<mark>[-/.]) (?P<second>\d{{1,2}}) (?P=mark) (?:\d{{4}}|\d\d)
      | (?:{_DAY}\.?[-/\s]*)? {_MONTH} [-/,\s]* (?:{_DAY},?[-/\s]+)? \d{{2,4}}
      | \d{{4}}[-/\s]{_MONTH}[-/\s]{_DAY} )
    (?: (?:T|_|,?\s+) [^;|\t]* )?"""
)

_EAST_ASIAN = str.maketrans("年月日", "-- ")
_LONGEST = 64
_ENOUGH_TO_SEE_THE_PACE = 500
_YEARS = range(1900, 2200)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 - such dates are in local time
_EPOCH_UNITS = (1.0, 1e-3, 1e-6, 1e-9)


@dataclass(frozen=True, slots=True)
class Spelling:
    """
    >>> from datetime import UTC
    >>> cells = "2027-03-01 09:00", "1/3/27 9:00 AM", "Mar 1, 2027 10:00+01:00"
    >>> {Spelling(day_first=True).read(cell, UTC) for cell in cells}
    {1803891600.0}
    """

    day_first: bool = False
    unit: float = 0.0
    """For a time that is a count, the seconds in one: Unix time, or a spreadsheet's days."""

    def read(self, cell: str, zone: tzinfo) -> float | None:
        """Seconds since the epoch. A time that names no zone is in `zone`."""
        with suppress(ValueError, ArithmeticError, OSError):
            moment = self._moment(cell.strip().lstrip("'"), zone)
            if moment.year in _YEARS:
                return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()
        return None

    def _moment(self, cell: str, zone: tzinfo) -> datetime:
        if self.unit == DAY:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(_count(cell) * DAY))
        if self.unit:
            return datetime.fromtimestamp(_count(cell) * self.unit, zone)
        cell = without_asides(cell).translate(_EAST_ASIAN)
        if len(cell) > _LONGEST or not (match := _DATE.fullmatch(cell)):
            raise ValueError(cell)
        day_first = self.day_first and bool(match["first"])
        return read_timestamp(cell.replace("_", " "), day_first=day_first)


def spelling_of(cells: Sequence[str], zone: tzinfo, *, may_count: bool) -> Spelling | None:
    """How most of the cells spell a time, if they do. Counts pass only if `may_count`."""
    candidates = [Spelling()]
    with suppress(ValueError):
        typical = _count(cells[len(cells) // 2]) if may_count else 0.0
        candidates += [Spelling(unit=unit) for unit in _EPOCH_UNITS if 3e8 < typical * unit < 4e9]
        candidates += [Spelling(unit=DAY)] * (30_000 < typical < 70_000)
    for spelling in candidates:
        if sum(spelling.read(cell, zone) is not None for cell in cells) >= len(cells) / 2:
            return spelling
    return None


def is_day_first(cells: Iterable[tuple[int, str]], zone: tzinfo, now: float | None) -> bool:
    """From cells with their line numbers, of which no more are read than it takes.

    If the file is being written, `now` tells which way its newest date is to be read.
    """
    unsure: list[tuple[int, str]] = []
    last_date = ""
    for line, cell in cells:
        if not (match := _DATE.fullmatch(cell.strip()[:_LONGEST])):
            continue
        if not match["first"]:
            return False
        first, second = int(match["first"]), int(match["second"])
        if max(first, second) > 12 or match["mark"] == ".":
            return second <= 12
        date = match.string[: match.end("second")]
        if date != last_date or len(unsure) < _ENOUGH_TO_SEE_THE_PACE:
            unsure.append((line, cell))
        last_date = date
    readings = [[Spelling(way).read(c, zone) for _, c in unsure] for way in (False, True)]
    by_month, by_day = ([time for time in times if time is not None] for times in readings)
    if by_month == by_day:
        return False
    if (verdict := _likelier(by_month, by_day, now)) is not None:
        return verdict
    line, cell = next(c for c, *ways in zip(unsure, *readings, strict=True) if ways[0] != ways[1])
    raise AmbiguityError(
        f"the date {cell.strip()} on line {line} may have the day or the month first",
        choice="--dates day-first or --dates month-first",
    )


def check_order(cell: str, line: int, *, day_first: bool) -> None:
    """The library would quietly swap a day and a month that are impossible as they stand."""
    match = _DATE.fullmatch(cell.strip())
    if match and match["first"] and int(match["second" if day_first else "first"]) > 12:
        order = "day" if day_first else "month"
        raise InputError(
            f"the date {cell} on line {line} cannot have the {order} first, as others do"
        )


def _likelier(by_month: Sequence[float], by_day: Sequence[float], now: float | None) -> bool | None:
    """Read the wrong way, dates leap a month at each midnight, or end far from today."""
    if now is not None:
        current = [abs(max(times) - now) < 2 * DAY for times in (by_month, by_day)]
        if current[0] != current[1]:
            return current[1]
    unevenness = _unevenness(by_month), _unevenness(by_day)
    return unevenness[1] < unevenness[0] if max(unevenness) > 5 * min(unevenness) else None


def _unevenness(times: Sequence[float]) -> float:
    gaps = [abs(b - a) for a, b in pairwise(times) if a != b]
    return max(gaps) / median(gaps) if gaps else 1.0


def _count(cell: str) -> float:
    return float(cell.replace(",", "."))
