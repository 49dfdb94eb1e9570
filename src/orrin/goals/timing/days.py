"""Settles which days a phrase can mean, soonest first, or asks."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from orrin.base.errors import UnclearError
from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.timing.phrases import LAST_DAY, Slots


def day_and_month(slots: Slots) -> tuple[int | None, int | None]:
    if not slots.day_or_month:
        return slots.day, slots.month
    low, high = sorted(slots.day_or_month)
    if 1 <= low < high <= 12:
        one, other = f"{low} {MONTHS[high - 1]}", f"{high} {MONTHS[low - 1]}"
        raise UnclearError(f"Do you mean {one.title()} or {other.title()}?")
    return high, low


def possible_days(slots: Slots, today: date) -> list[date]:
    day, month = day_and_month(slots)
    if sum(each is not None for each in (day, slots.ahead, slots.from_today, slots.which)) > 1:
        raise UnclearError("That names two different days. Which do you mean?")
    if day is not None:
        days = list(_dated(day, month, slots.year, today))
        if not days:
            raise UnclearError("There is no such date. Which day do you mean?")
    elif slots.ahead or slots.from_today is not None:
        ahead = slots.ahead or {"days": slots.from_today or 0}
        days = [
            today
            + relativedelta(months=int(ahead.get("months", 0)), days=int(ahead.get("days", 0)))
        ]
    elif slots.weekdays:
        # Someone who means today says so, or gives a time.
        days = _named(slots.weekdays[0], slots.which, today)
        return [day for day in days if day != today or slots.times or slots.part]
    elif slots.which:
        raise UnclearError("Which day next week?")
    else:
        return [today, today + timedelta(days=1)]
    if slots.weekdays and days[0].weekday() not in slots.weekdays:
        raise UnclearError(f"{_spelled(days[0])} is not a {_name(slots.weekdays[0])}. Which day?")
    return days


def _dated(day: int, month: int | None, year: int | None, today: date) -> Iterator[date]:
    for each_year in [year] if year else range(today.year, today.year + 9):
        for each_month in range(1, 13):
            length = monthrange(each_year, each_month)[1]
            number = length if day == LAST_DAY else day
            if month in (None, each_month) and 1 <= number <= length:
                found = date(each_year, each_month, number)
                if year or found >= today:
                    yield found


def _named(weekday: int, which: str | None, today: date) -> list[date]:
    week = timedelta(days=7)
    coming = today + timedelta(days=(weekday - today.weekday()) % 7)
    if which == "next week":
        return [today + week + timedelta(days=weekday - today.weekday())]
    if which and coming == today + timedelta(days=1):
        raise UnclearError(f"Do you mean tomorrow, or {_spelled(coming + week)}?")
    return [coming + week] if which and coming == today else [coming, coming + week]


def _spelled(day: date) -> str:
    return f"{day.day} {day:%B}"


def _name(weekday: int) -> str:
    return WEEKDAYS[weekday].title()
