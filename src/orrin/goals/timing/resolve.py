"""Time phrases into a schedule. Whatever is unclear raises the question to ask."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import reduce

from dateutil.relativedelta import relativedelta

from orrin.base.clock import DAY
from orrin.base.errors import UnclearError
from orrin.base.text.display import shorten
from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.schedules import Calendar, Interval, Once, Schedule
from orrin.goals.timing.days import day_and_month, possible_days
from orrin.goals.timing.phrases import LAST_DAY, NTH, Slots, read
from orrin.goals.timing.times_of_day import times_of_day

FURTHEST = 50 * 365 * DAY
_NIGHT_ENDS = time(4)
"""Until then, someone who is still up may not have begun the new day."""
_PASSED = "That time has already passed. When do you mean?"
_EXAMPLES = "I understand times such as “in 20 minutes”, “Friday 9am” and “every day at 18:00”."


def resolve(phrases: Sequence[str], now: datetime, task: str = "") -> Schedule:
    """Each later phrase amends those before it, as the answer to a question does."""
    slots = reduce(Slots.amended_by, readings(phrases), Slots())
    if slots.from_today == 1 and len(phrases) == 1 and time(0) < now.time() < _NIGHT_ENDS:
        tomorrow = now + timedelta(days=1)
        raise UnclearError(f"It is past midnight. Do you mean today, or {tomorrow:%A}?")
    return schedule_of(slots, now, task)


def readings(phrases: Sequence[str], reader: Callable[[str], Slots | None] = read) -> list[Slots]:
    """The last must be understood. One before it that was not has been asked about."""
    if not phrases:
        raise UnclearError(f"When? {_EXAMPLES}")
    if reader(phrases[-1]) is None:
        raise UnclearError(f"When is “{shorten(phrases[-1], 60)}”? {_EXAMPLES}")
    return list(filter(None, map(reader, phrases)))


def schedule_of(slots: Slots, now: datetime, task: str = "") -> Schedule:
    for span in (slots.ahead or {}, slots.every or {}, slots.shift or {}):
        if abs(_length(span)) > FURTHEST:
            raise UnclearError("That is more than fifty years away. When do you mean?")
        if any(span.get(unit, 0) % 1 for unit in ("days", "months")):
            raise UnclearError("On which day, and at what time?")
    if slots.days_off:
        if slots.every not in ({"days": 1}, {"days": 7}):
            raise UnclearError("On which days, and at what time?")
        days = tuple(day for day in slots.weekdays or range(7) if day not in slots.days_off)
        slots = replace(slots, every={"days": 7}, weekdays=days, days_off=None)
    if slots.shift:
        return Once(_shifted(replace(slots, shift=None), slots.shift, now, task))
    return (
        _recurring(slots, slots.every, now, task) if slots.every else Once(_first(slots, now, task))
    )


def _shifted(slots: Slots, shift: dict[str, float], now: datetime, task: str) -> float:
    if slots.every or not (slots.times if "seconds" in shift else slots.names_a_day):
        raise UnclearError("Counting from which day and time?")
    days = relativedelta(months=int(shift.get("months", 0)), days=int(shift.get("days", 0)))
    start = datetime.fromtimestamp(_first(slots, now, task), now.tzinfo)
    if (moment := (start + days).timestamp() + shift.get("seconds", 0)) <= now.timestamp():
        raise UnclearError(_PASSED)
    return moment


def _length(span: dict[str, float]) -> float:
    return span.get("seconds", 0) + DAY * (span.get("days", 0) + 30 * span.get("months", 0))


def _first(slots: Slots, now: datetime, task: str) -> float:
    ahead = slots.ahead or {}
    if "seconds" in ahead:
        if len(slots.filled()) > 1 or "months" in ahead:
            raise UnclearError("That names two different times. Which do you mean?")
        return now.timestamp() + _length(ahead)
    if slots.filled() == {"from_today": 0}:
        raise UnclearError("At what time today?")
    times = [now.time()] if slots.filled().keys() == {"ahead"} else times_of_day(slots, now, task)
    if len(times) > 1:
        raise UnclearError("That names more than one time. Which do you mean?")
    (at,) = times
    days = possible_days(slots, now.date())
    is_this_night = slots.from_today == 0 and now.time() < min(at, _NIGHT_ENDS)
    if _is_after_midnight(slots, at) and not is_this_night:
        days = [day + timedelta(days=1) for day in days]
    for day in days:
        if (moment := datetime.combine(day, at, now.tzinfo).timestamp()) > now.timestamp():
            return moment
    raise UnclearError(_PASSED)


def _is_after_midnight(slots: Slots, at: time) -> bool:
    """Both "Friday at midnight" and "tonight at 1" fall on the day after the one they name."""
    late = at == time(0) or (slots.part == "night" and at.hour < 6)
    return late and slots.names_a_day and slots.year is None


def _recurring(slots: Slots, every: dict[str, float], now: datetime, task: str) -> Schedule:
    if "seconds" in every:
        if len(slots.filled()) > 1:
            raise UnclearError("I cannot keep an interval to certain days or times. When instead?")
        if (seconds := int(_length(every))) < 60 or seconds % 60:
            raise UnclearError("I repeat in whole minutes, once a minute at most. How often?")
        return Interval(now.timestamp() + seconds, seconds=seconds)
    if every in ({"months": 1}, {"months": 12}):
        return _by_date(slots, now, task, yearly=every["months"] == 12)
    if "months" in every or not every["days"]:
        raise UnclearError("I can repeat by days or weeks, or each month or year. How often?")
    starts_later = bool(slots.filled().keys() - {"every", "times", "part", "weekdays"})
    if every["days"] in (1, 7) and not starts_later:
        return _by_weekday(slots, now, task, daily=every["days"] == 1)
    if len(slots.weekdays or ()) > 1:
        raise UnclearError("I cannot give several weekdays a starting date. When instead?")
    start = replace(slots, part=slots.part or (None if slots.times else "morning"))
    return Interval(_first(start, now, task), days=int(every["days"]))


def _by_weekday(slots: Slots, now: datetime, task: str, *, daily: bool) -> Calendar:
    if daily and not slots.weekdays:
        return _calendar(["* * *"], "every day", times_of_day(slots, now, task))
    if not slots.weekdays:
        raise UnclearError("On which day of the week?")
    names = " and ".join(WEEKDAYS[day].title() for day in slots.weekdays)
    words = "every weekday" if slots.weekdays == (0, 1, 2, 3, 4) else f"every {names}"
    days = ",".join(str(day + 1) for day in slots.weekdays)
    return _calendar([f"* * {days}"], words, times_of_day(slots, now, task))


def _by_date(slots: Slots, now: datetime, task: str, *, yearly: bool) -> Calendar:
    """A month too short for the day takes its last."""
    times = times_of_day(slots, now, task)
    if slots.nth and slots.weekdays:
        nth, weekday = next(w for w, n in NTH.items() if n == slots.nth), slots.weekdays[0]
        which = f"{weekday + 1}{'L' if slots.nth < 0 else f'#{slots.nth}'}"
        words = f"on the {nth} {WEEKDAYS[weekday].title()} of every month"
        return _calendar([f"* * {which}"], words, times)
    day, month = day_and_month(slots)
    if day is None or bool(month) != yearly or slots.weekdays:
        raise UnclearError(f"On which {'date' if yearly else 'day of the month'}?")
    possible_days(slots, now.date())
    if month:
        field = "L" if (day, month) == (29, 2) else day
        words = f"every year on {day} {MONTHS[month - 1].title()}"
        return _calendar([f"{field} {month} *"], words, times)
    if day in (LAST_DAY, 31):
        return _calendar(["L * *"], "on the last day of every month", times)
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(0 if 11 <= day <= 13 else day % 10, "th")
    dates = [f"{day} * *", *["L 2 *"] * (day > 28)]
    return _calendar(dates, f"on the {day}{suffix} of every month", times)


def _calendar(dates: Sequence[str], words: str, times: Sequence[time]) -> Calendar:
    return Calendar(
        tuple(f"{at.minute} {at.hour} {fields}" for at in times for fields in dates),
        f"{words} at {' and '.join(at.strftime('%H:%M') for at in times)}",
    )
