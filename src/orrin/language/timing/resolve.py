"""Time phrases into a schedule. Whatever is unclear raises the question to ask."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import reduce

from orrin.clock import DAY
from orrin.errors import UnclearError
from orrin.language.timing.days import day_and_month, possible_days
from orrin.language.timing.phrases import LAST_DAY, MONTHS, WEEKDAYS, Slots, read
from orrin.language.timing.times_of_day import times_of_day
from orrin.text.display import shorten
from orrin.values.schedules import Calendar, Interval, Once, Schedule

FURTHEST = 50 * 365 * DAY
_EXAMPLES = "I understand times such as “in 20 minutes”, “Friday 9am” and “every day at 18:00”."


def resolve(phrases: Sequence[str], now: datetime) -> Schedule:
    """Each later phrase amends those before it, as the answer to a question does."""
    if not phrases:
        raise UnclearError(f"When? {_EXAMPLES}")
    if read(phrases[-1]) is None:
        raise UnclearError(f"When is “{shorten(phrases[-1], 60)}”? {_EXAMPLES}")
    slots = reduce(Slots.amended_by, filter(None, map(read, phrases)))
    for span in (slots.ahead or {}, slots.every or {}):
        if _length(span) > FURTHEST:
            raise UnclearError("That is more than fifty years away. When do you mean?")
        if any(span.get(unit, 0) % 1 for unit in ("days", "months")):
            raise UnclearError("On which day, and at what time?")
    return _recurring(slots, slots.every, now) if slots.every else Once(_first(slots, now))


def _length(span: dict[str, float]) -> float:
    return span.get("seconds", 0) + DAY * (span.get("days", 0) + 30 * span.get("months", 0))


def _first(slots: Slots, now: datetime) -> float:
    ahead = slots.ahead or {}
    if "seconds" in ahead:
        if len(slots.filled()) > 1 or "months" in ahead:
            raise UnclearError("That names two different times. Which do you mean?")
        return now.timestamp() + _length(ahead)
    if slots.filled() == {"from_today": 0}:
        raise UnclearError("At what time today?")
    times = [now.time()] if slots.filled().keys() == {"ahead"} else times_of_day(slots, now)
    if len(times) > 1:
        raise UnclearError("That names more than one time. Which do you mean?")
    (at,) = times
    days = possible_days(slots, now.date())
    if _is_after_midnight(slots, at):
        days = [day + timedelta(days=1) for day in days]
    for day in days:
        if (moment := datetime.combine(day, at, now.tzinfo).timestamp()) > now.timestamp():
            return moment
    raise UnclearError("That time has already passed. When do you mean?")


def _is_after_midnight(slots: Slots, at: time) -> bool:
    """Both "Friday at midnight" and "tonight at 1" fall on the day after the one they name."""
    late = at == time(0) or (slots.part == "night" and at.hour < 6)
    return late and slots.names_a_day and slots.year is None


def _recurring(slots: Slots, every: dict[str, float], now: datetime) -> Schedule:
    if "seconds" in every:
        if len(slots.filled()) > 1:
            raise UnclearError("I cannot keep an interval to certain days or times. When instead?")
        if (seconds := int(_length(every))) < 60 or seconds % 60:
            raise UnclearError("I repeat in whole minutes, once a minute at most. How often?")
        return Interval(now.timestamp() + seconds, seconds=seconds)
    if every in ({"months": 1}, {"months": 12}):
        return _by_date(slots, now, yearly=every["months"] == 12)
    if "months" in every or not every["days"]:
        raise UnclearError("I can repeat by days or weeks, or each month or year. How often?")
    starts_later = bool(slots.filled().keys() - {"every", "times", "part", "weekdays"})
    if every["days"] in (1, 7) and not starts_later:
        return _by_weekday(slots, now, daily=every["days"] == 1)
    if len(slots.weekdays or ()) > 1:
        raise UnclearError("I cannot give several weekdays a starting date. When instead?")
    start = replace(slots, part=slots.part or (None if slots.times else "morning"))
    return Interval(_first(start, now), days=int(every["days"]))


def _by_weekday(slots: Slots, now: datetime, *, daily: bool) -> Calendar:
    if daily and not slots.weekdays:
        return _calendar(["* * *"], "every day", slots, now)
    if not slots.weekdays:
        raise UnclearError("On which day of the week?")
    names = " and ".join(WEEKDAYS[day].title() for day in slots.weekdays)
    words = "every weekday" if slots.weekdays == (0, 1, 2, 3, 4) else f"every {names}"
    days = ",".join(str(day + 1) for day in slots.weekdays)
    return _calendar([f"* * {days}"], words, slots, now)


def _by_date(slots: Slots, now: datetime, *, yearly: bool) -> Calendar:
    """A month too short for the day takes its last."""
    day, month = day_and_month(slots)
    if day is None or bool(month) != yearly or slots.weekdays:
        raise UnclearError(f"On which {'date' if yearly else 'day of the month'}?")
    possible_days(slots, now.date())
    if month:
        field = "L" if (day, month) == (29, 2) else day
        words = f"every year on {day} {MONTHS[month - 1].title()}"
        return _calendar([f"{field} {month} *"], words, slots, now)
    if day in (LAST_DAY, 31):
        return _calendar(["L * *"], "on the last day of every month", slots, now)
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(0 if 11 <= day <= 13 else day % 10, "th")
    dates = [f"{day} * *", *["L 2 *"] * (day > 28)]
    return _calendar(dates, f"on the {day}{suffix} of every month", slots, now)


def _calendar(dates: Sequence[str], words: str, slots: Slots, now: datetime) -> Calendar:
    times = times_of_day(slots, now)
    return Calendar(
        tuple(f"{at.minute} {at.hour} {fields}" for at in times for fields in dates),
        f"{words} at {' and '.join(at.strftime('%H:%M') for at in times)}",
    )
