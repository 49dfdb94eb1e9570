"""The days that a sentence speaks of, counted from the day on which it was said."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from orrin.base.text.periods import WEEKDAYS, period_in
from orrin.base.text.words import words
from orrin.memory.answering.lexicon import english
from orrin.memory.documents.dates import date_in_name
from orrin.values.memories import Memory, MemoryKind

_OFFSETS = {
    "day after tomorrow": 2,
    "day before yesterday": -2,
    "tomorrow": 1,
    "yesterday": -1,
    "last night": -1,
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
}
_STEPS = {"last": -1, "this": 0, "next": 1}
_COUNTS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = rf"\d{{1,3}}|{'|'.join(_COUNTS)}"
_RELATIVE = re.compile(
    rf"(?i)\b(?:(?P<near>{'|'.join(_OFFSETS)})"
    r"|(?<!the )(?P<step>last|this|next) (?P<unit>weekend|week|month|year)"
    rf"|(?P<ago>{_COUNT}) days? ago|(?<=\bin )(?P<ahead>{_COUNT}) days)\b"
)
_WEEKDAY = re.compile(rf"(?i)\b(?:(last|next|every|each) )?({'|'.join(WEEKDAYS)})(s?)\b")
_DAILY = re.compile(r"(?i)\b(?:daily|(?:every|each) (?:day|morning|evening|night))\b")


@dataclass(frozen=True, slots=True)
class Days:
    first: date
    last: date
    phrase: str
    is_relative: bool = False
    """Said on another day, its phrase would mean other days."""

    def overlap(self, other: "Days") -> bool:
        return self.first <= other.last and other.first <= self.last

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last


def day_of(memory: Memory) -> date:
    """A daily note is of the day in its name, whenever it was saved."""
    return _named_day(memory) or memory.time.date()


def days_in(text: str, said: date, *, is_past: bool = False) -> Days | None:
    """
    >>> monday = date(2027, 3, 1)
    >>> [str(days_in(each, monday).first) for each in ("tomorrow", "on Friday", "next week")]
    ['2027-03-02', '2027-03-05', '2027-03-08']
    """
    if found := _RELATIVE.search(text):
        return Days(*_relative(found, said), found[0], is_relative=True)
    period = period_in(text, datetime.combine(said, time.max, UTC))
    if period and (not _WEEKDAY.search(period.phrase) or period.phrase.startswith("since")):
        first, last = period.start.date(), (period.end - timedelta(microseconds=1)).date()
        is_to_come = not is_past and last < said and not re.search(r"\d{4}|last|ago", period.phrase)
        ahead = relativedelta(years=is_to_come)
        return Days(first + ahead, last + ahead, period.phrase)
    if found := _WEEKDAY.search(text):
        which, wanted = (found[1] or "").lower(), WEEKDAYS.index(found[2].lower())
        sign = -1 if which == "last" or is_past else 1
        distance = sign * (wanted - said.weekday()) % 7 or 7 * bool(which)
        day = said + timedelta(sign * distance)
        return Days(day, day, found[0])
    return None


def falls_on(asked: Days, sentence: str, memory: Memory, *, asks_of_past: bool) -> bool | None:
    """Whether the sentence speaks of those days. None if only its words can tell."""
    said, is_dated = day_of(memory), memory.kind is not MemoryKind.PASSAGE or _named_day(memory)
    is_past = any(english().is_past(word) or word in ("was", "had") for word in words(sentence))
    own = days_in(sentence, said, is_past=is_past and asks_of_past)
    if asked.is_relative and asked.first == asked.last:
        weekly = (m[2].lower() for m in _WEEKDAY.finditer(sentence) if _is_weekly(m))
        if _DAILY.search(sentence) or WEEKDAYS[asked.first.weekday()] in weekly:
            return True
    if own is None:
        return said in asked if _named_day(memory) else None
    if not is_dated and own.phrase.lower() == "today":  # in an article, it means "nowadays"
        return None
    return own.overlap(asked) if own.is_relative or asked.is_relative else None


def _named_day(memory: Memory) -> date | None:
    return date_in_name(memory.origin) if memory.kind is MemoryKind.PASSAGE else None


def _is_weekly(weekday: re.Match[str]) -> bool:
    return bool(weekday[3]) or (weekday[1] or "").lower() in ("every", "each")


def _relative(found: re.Match[str], said: date) -> tuple[date, date]:
    if not found["unit"]:
        offset = _OFFSETS.get(found[0].lower(), _count(found["ahead"]) - _count(found["ago"]))
        return said + timedelta(offset), said + timedelta(offset)
    step, unit = _STEPS[found["step"].lower()], found["unit"].lower()
    if unit.startswith("week"):
        monday = said + timedelta(7 * step - said.weekday())
        return monday + timedelta(5 * (unit == "weekend")), monday + timedelta(6)
    months = 12 if unit == "year" else 1
    first = said.replace(month=1 if unit == "year" else said.month, day=1)
    first += relativedelta(months=step * months)
    return first, first + relativedelta(months=months, days=-1)


def _count(word: str | None) -> int:
    if word is None:
        return 0
    return int(word) if word.isdigit() else max(_COUNTS.index(word.lower()), 1)
