"""Time phrases into a schedule. Whatever is unclear raises the question to ask."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import reduce
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from orrin.base.errors import UnclearError
from orrin.base.text.display import shorten
from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.schedules import Calendar, Interval, Once, Schedule
from orrin.goals.timing.days import FURTHEST, TOO_FAR, day_and_month, possible_days, which_of
from orrin.goals.timing.numbers import length
from orrin.goals.timing.phrases import read
from orrin.goals.timing.slots import ENDS, LAST_DAY, NTH, Slots
from orrin.goals.timing.times_of_day import times_of_day

_NIGHT_ENDS = time(4)
"""Until then, someone who is still up may not have begun the new day."""
_LAST_MOMENT = time(23, 59, 59)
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
    for span in (slots.ahead or {}, slots.every or {}, slots.shift or {}, slots.lasts or {}):
        if abs(length(span)) > FURTHEST:
            raise UnclearError(TOO_FAR)
        if any(span.get(unit, 0) % 1 for unit in ("days", "months")):
            raise UnclearError("On which day, and at what time?")
    if slots.days_off:
        if slots.every not in ({"days": 1}, {"days": 7}):
            raise UnclearError("On which days, and at what time?")
        days = tuple(day for day in slots.weekdays or range(7) if day not in slots.days_off)
        slots = replace(slots, every={"days": 7}, weekdays=days, days_off=None)
    if slots.shift:
        return Once(_shifted(replace(slots, shift=None), slots.shift, now, task))
    if not slots.every:
        return Once(_first(slots, now, task))
    series = _recurring(replace(slots, **dict.fromkeys(ENDS)), slots.every, now, task)
    if slots.zone:
        if not isinstance(series, Calendar):
            raise UnclearError("I keep to another zone only by days of the week or month. When?")
        series = replace(series, zone=slots.zone)
    return replace(series, until=_end_of(series, slots, now))


def _end_of(series: Calendar | Interval, slots: Slots, now: datetime) -> float | None:
    """The end of its last day, unless it is to stop before that day's occasions are over."""
    zone = now.tzinfo
    assert zone
    first = series.next_after(now.timestamp(), zone) or 0
    is_elapsed = isinstance(series, Interval) and series.seconds
    start = now if is_elapsed else datetime.fromtimestamp(first, zone)
    if slots.until and (slots.until.times or slots.until.part or not slots.until.names_a_day):
        end = _first(slots.until, now, "")
    elif slots.until:
        days = possible_days(slots.until, now.date())
        end = datetime.combine(days[0], _LAST_MOMENT, zone).timestamp()
    elif slots.lasts:
        end = _after(start, slots.lasts) - (not is_elapsed)
    elif slots.count:
        end = first
        for _ in range(slots.count - 1):
            end = series.next_after(end, zone) or end
    else:
        return None
    if end < first:
        raise UnclearError("That would end before it first comes. When do you mean?")
    last_day = datetime.fromtimestamp(end, zone).date()
    for day in () if is_elapsed else (last_day - timedelta(days=1), last_day):
        midnight = datetime.combine(day, _LAST_MOMENT, zone).timestamp()
        if series.next_after(midnight, zone) == series.next_after(end, zone):
            return midnight
    return end


def _after(start: datetime, span: dict[str, float]) -> float:
    days = relativedelta(months=int(span.get("months", 0)), days=int(span.get("days", 0)))
    return (start + days).timestamp() + span.get("seconds", 0)


def _shifted(slots: Slots, shift: dict[str, float], now: datetime, task: str) -> float:
    if slots.every or not (slots.times if "seconds" in shift else slots.names_a_day):
        raise UnclearError("Counting from which day and time?")
    start = datetime.fromtimestamp(_first(slots, now, task), now.tzinfo)
    # The reply would show only the date that was counted to, and so hide a misreading.
    if slots.which == "next" and start.isocalendar()[:2] == now.isocalendar()[:2]:
        raise which_of(start.date(), start.date() + timedelta(days=7))
    if (moment := _after(start, shift)) <= now.timestamp():
        raise UnclearError(_PASSED)
    return moment


def _first(slots: Slots, now: datetime, task: str) -> float:
    ahead = slots.ahead or {}
    if "seconds" in ahead:
        if len(slots.filled()) > 1 or "months" in ahead:
            raise UnclearError("That names two different times. Which do you mean?")
        return now.timestamp() + length(ahead)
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
    zone = ZoneInfo(slots.zone) if slots.zone else now.tzinfo
    if not slots.names_a_day:
        days = [now.astimezone(zone).date() + timedelta(days=ahead) for ahead in (0, 1)]
    for day in days:
        if (moment := datetime.combine(day, at, zone).timestamp()) > now.timestamp():
            return moment
    raise UnclearError(_PASSED)


def _is_after_midnight(slots: Slots, at: time) -> bool:
    """Both "Friday at midnight" and "tonight at 1" fall on the day after the one they name."""
    late = at == time(0) or (slots.part == "night" and at.hour < 6)
    return bool(late and slots.times) and slots.names_a_day and slots.year is None


def _recurring(
    slots: Slots, every: dict[str, float], now: datetime, task: str
) -> Calendar | Interval:
    if "seconds" in every:
        if len(slots.filled()) > 1:
            raise UnclearError("I cannot keep an interval to certain days or times. When instead?")
        if (seconds := int(length(every))) < 60 or seconds % 60:
            raise UnclearError("I repeat in whole minutes, once a minute at most. How often?")
        return Interval(now.timestamp() + seconds, seconds=seconds)
    if every in ({"months": 1}, {"months": 12}):
        return _by_date(slots, now, task, yearly=every["months"] == 12)
    if every.keys() == {"months"} and every["months"] in (2, 3, 4, 6):
        return _by_months(slots, int(every["months"]), now, task)
    if "months" in every or not every["days"]:
        raise UnclearError("I can repeat by days, weeks or an even part of a year. How often?")
    starts_later = bool(
        slots.filled().keys() - {"every", "times", "part", "weekdays", "zone", "per_day"}
    )
    if every["days"] in (1, 7) and not starts_later:
        return _by_weekday(slots, now, task, daily=every["days"] == 1)
    if slots.per_day:
        raise UnclearError("I cannot give several times of day a starting date. When instead?")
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
    if slots.nth and slots.weekdays and not (yearly or slots.month):
        nth, weekday = next(w for w, n in NTH.items() if n == slots.nth), slots.weekdays[0]
        which = f"{weekday + 1}{'L' if slots.nth < 0 else f'#{slots.nth}'}"
        words = f"on the {nth} {WEEKDAYS[weekday].title()} of every month"
        return _calendar([f"* * {which}"], words, times)
    day, month = day_and_month(slots)
    if day is None or bool(month) != yearly or slots.weekdays or slots.months_on:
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


def _by_months(slots: Slots, step: int, now: datetime, task: str) -> Calendar:
    start = now.date() + relativedelta(months=step)
    if slots.names_a_day:
        start = possible_days(slots, now.date())[0]
    if start.day > 28 or slots.weekdays or start > now.date() + relativedelta(months=step):
        raise UnclearError(f"From which date within {step} months, and no later than a 28th?")
    months = ",".join(str(n) for n in range(1, 13) if (n - start.month) % step == 0)
    words = f"every {step} months from {start.day} {start:%B}"
    return _calendar([f"{start.day} {months} *"], words, times_of_day(slots, now, task))


def _calendar(dates: Sequence[str], words: str, times: Sequence[time]) -> Calendar:
    return Calendar(
        tuple(f"{at.minute} {at.hour} {fields}" for at in times for fields in dates),
        f"{words} at {' and '.join(at.strftime('%H:%M') for at in times)}",
    )
