"""The stretch of past time that a question names, such as "last March"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_MONTH = rf"(?P<month>{'|'.join([*MONTHS, 'sept', *(name[:3] for name in MONTHS)])})\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_UNIT = r"(?P<unit>hour|day|week|month|year)s?"


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    end: datetime
    phrase: str
    """The words that named it."""


_Span = tuple[datetime, datetime]
_Fields = dict[str, str]


def period_in(text: str, now: datetime) -> Period | None:
    """A date without a year is its latest occurrence. "Since" runs up to now.

    >>> from datetime import UTC
    >>> found = period_in("What broke last March?", datetime(2027, 3, 9, tzinfo=UTC))
    >>> f"{found.start:%F} to {found.end:%F}"
    '2026-03-01 to 2026-04-01'
    """
    for pattern, read in _FORMS:
        if match := pattern.search(text):
            fields = {name: value.lower() for name, value in match.groupdict().items() if value}
            try:
                start, end = read(fields, now)
            except (ValueError, OverflowError):  # such as 31 June
                continue
            return Period(start, now if "since" in fields else end, match[0])
    return None


def _start_of(unit: str, now: datetime) -> datetime:
    day = now.replace(hour=0, minute=0, second=0, microsecond=0)
    return {
        "hour": day.replace(hour=now.hour),
        "day": day,
        "week": day - timedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]


def _length(unit: str, count: int = 1) -> relativedelta:
    one = {
        "hour": relativedelta(hours=1),
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }[unit]
    return one * count


def _count(fields: _Fields) -> int:
    word = fields.get("count", "1")
    return int(word) if word.isdigit() else max(_COUNTS.index(word), 1)


def _calendar(fields: _Fields, now: datetime) -> _Span:
    unit = next(name for name in ("day", "month", "year") if name in fields)
    name = fields.get("month", "1")
    month = int(name) if name.isdigit() else [m[:3] for m in MONTHS].index(name[:3]) + 1
    year = int(fields.get("year", now.year))
    start = datetime(year, month, int(fields.get("day", 1)), tzinfo=now.tzinfo)
    is_over = start + _length(unit) <= now
    if "year" not in fields and (start > now or ("last" in fields and not is_over)):
        start -= _length("year")
    return start, start + _length(unit)


def _units_back(fields: _Fields, now: datetime) -> _Span:
    unit = fields.get("unit", "day")
    start = _start_of(unit, now) - _length(unit, 0 if "this" in fields else _count(fields))
    return start, start + _length(unit)


def _up_to_now(fields: _Fields, now: datetime) -> _Span:
    return now - _length(fields["unit"], _count(fields)), now


def _weekday(fields: _Fields, now: datetime) -> _Span:
    back = (now.weekday() - WEEKDAYS.index(fields["weekday"])) % 7
    start = _start_of("day", now) - timedelta(days=back or 7 * ("last" in fields))
    return start, start + timedelta(days=1)


_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_FORMS: list[tuple[re.Pattern[str], Callable[[_Fields, datetime], _Span]]] = [
    (re.compile(rf"(?i)(?:\b(?P<since>since) )?\b(?:{pattern})"), read)
    for pattern, read in (
        (rf"{_YEAR}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)\b", _calendar),
        (rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
        (rf"{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?", _calendar),
        (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
        (rf"(?:(?P<last>last) |(?:in|this|during|of|from) |(?<=since )){_MONTH}", _calendar),
        (rf"{_COUNT} {_UNIT} ago\b", _units_back),
        (rf"(?:the last|the past|past) (?:{_COUNT} )?{_UNIT}\b", _up_to_now),
        (rf"(?:(?P<this>this)|last) {_UNIT}\b", _units_back),
        (r"(?:yesterday|last night|(?P<this>today|this (?:morning|afternoon)))\b", _units_back),
        (rf"(?:(?P<last>last) |on |(?<=since ))(?P<weekday>{'|'.join(WEEKDAYS)})\b", _weekday),
        (rf"(?:(?:in|during|of|summer|winter|spring|autumn|fall) |(?<=since )){_YEAR}", _calendar),
    )
]
