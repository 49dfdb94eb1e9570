"""The stretch of coming time that a message names, such as "next week"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from orrin.base.errors import UnclearError
from orrin.base.text.periods import MONTHS
from orrin.goals.timing.days import FURTHEST, TOO_FAR, possible_days
from orrin.goals.timing.locate import lift_times
from orrin.goals.timing.numbers import in_figures, length
from orrin.goals.timing.phrases import read
from orrin.goals.timing.slots import Slots

LONGEST = 300

_STRETCH = re.compile(
    rf"""(?x) \b(?:(?:next|coming)\ (?P<count>\d{{1,3}})\ (?P<units>day|week|month)s?
    |(?P<which>this|next|my|the)\ (?P<unit>weekend|week|month)
    |in\ (?P<month>{"|".join(MONTHS)}))\b"""
)
_STEP = re.compile(
    r"""(?ix) the\ (?:(?:next|following)\ day|following\ week
    |(?:day|week)\ (?:after|(?P<back>before))(?:\ that)?)\W*"""
)
_NO_DATE = re.compile(
    r"""(?x) \bthe\ (?:first|last)(?=\ (?:thing|meeting|appointment|event))
    | (?:(?<=today)|(?<=tomorrow)|(?<=tonight)|(?<=next\ week)|(?<=this\ week))'?s\b"""
)
_INSTANT = timedelta(seconds=1)
_HOURS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}


@dataclass(frozen=True, slots=True)
class Span:
    start: datetime
    end: datetime
    label: str


def span_in(text: str, now: datetime) -> Span | None:
    """
    >>> span_in("what's on next week?", datetime(2027, 3, 3)).label
    'from Monday 8 March to Sunday 14 March'
    """
    text, today = _NO_DATE.sub("", text[:LONGEST].lower()), now.date()
    slots = read(lift_times(text)[1]) or Slots()
    stretch = _STRETCH.search(in_figures(text))
    if stretch and not (slots.weekdays or slots.day):
        return days(*_stretch(stretch.groupdict(), today), now)
    if (day := day_in(text, today)) is None:
        day = today if slots.times or slots.part or re.search(r"\b(?:my|the) day\b", text) else None
    if day is None:
        return None
    span = days(day, day, now)
    if slots.part in _HOURS:
        start, end = (span.start + timedelta(hours=hour) for hour in _HOURS[slots.part])
        return Span(start, end, f"{span.label}, in the {slots.part.replace('night', 'evening')}")
    return span


def span_after(text: str, before: Sequence[str], now: datetime) -> Span | None:
    """`before` are the messages that it follows, from which "the day after" counts."""
    step = _STEP.fullmatch(text[:LONGEST])
    if not (step and before and (last := span_after(before[-1], before[:-1], now))):
        return span_in(text, now)
    size = timedelta(days=7 if "week" in text.lower() else 1)
    if size.days == 1:
        day = last.start.date() - size if step["back"] else (last.end - _INSTANT).date() + size
        return days(day, day, now)
    monday = last.start.date() - timedelta(days=last.start.weekday())
    monday += -size if step["back"] else size
    return days(monday, monday + timedelta(days=6), now)


def day_in(text: str, today: date) -> date | None:
    """Raises UnclearError if it could be either of two."""
    text = in_figures(_NO_DATE.sub("", text[:LONGEST].lower()))
    if ago := re.search(r"\b(\d{1,4}) (day|week)s? ago\b|\byesterday", text):
        return today - timedelta(days=int(ago[1] or 1) * (7 if ago[2] == "week" else 1))
    when = lift_times(text)[1]
    if not (slots := read(when)):
        if when:
            raise UnclearError("Which day do you mean?")
        return None
    if not slots.names_a_day or "seconds" in (slots.ahead or {}):
        return None
    if slots.weekdays == (today.weekday(),) and not (
        slots.which or slots.day or slots.ahead or slots.nth
    ):
        day = today
    else:
        day = possible_days(replace(slots, every=None), today)[0]
    shift = slots.shift or {}
    if abs(length(shift)) > FURTHEST:
        raise UnclearError(TOO_FAR)
    return day + relativedelta(months=int(shift.get("months", 0)), days=int(shift.get("days", 0)))


def days(first: date, last: date, now: datetime) -> Span:
    start, end = (
        datetime.combine(d, time(), now.tzinfo) for d in (first, last + timedelta(days=1))
    )
    one, other = (spelled(day, with_year=day.year != now.year) for day in (first, last))
    return Span(start, end, f"on {one}" if first == last else f"from {one} to {other}")


def spelled(day: date, *, with_year: bool = True) -> str:
    return f"{day:%A} {day.day} {day:%B}" + f" {day.year}" * with_year


def _stretch(named: dict[str, str | None], today: date) -> tuple[date, date]:
    is_next = named["which"] == "next"
    monday = today + timedelta(days=7 * is_next - today.weekday())
    if named["count"]:
        size = {"day": 1, "week": 7, "month": 31}[named["units"] or "day"]
        return today, today + timedelta(days=max(int(named["count"]) * size, 1))
    if named["unit"] in ("week", "weekend"):
        first = monday + timedelta(days=5 * (named["unit"] == "weekend"))
        # On a Sunday, "this week" is the one that is about to begin.
        is_over = named["unit"] == "week" and not is_next and today.weekday() == 6
        return max(first, today), monday + timedelta(days=13 if is_over else 6)
    ahead = (MONTHS.index(named["month"]) + 1 - today.month) % 12 if named["month"] else is_next
    first = today + relativedelta(months=ahead, day=1)
    return max(first, today), first + relativedelta(day=31)
