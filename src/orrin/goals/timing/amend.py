"""A change to a schedule. Only what is named changes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import reduce

from orrin.base.errors import UnclearError
from orrin.goals.schedules import Interval, Once, Schedule
from orrin.goals.timing.days import changed_day
from orrin.goals.timing.phrases import read, read_change
from orrin.goals.timing.resolve import readings, schedule_of
from orrin.goals.timing.slots import Slots

_THIS_ONE = re.compile(r"(?i)\b(?:this|coming)\b")


def amend(schedule: Schedule, phrases: Sequence[str], now: datetime) -> Schedule:
    """A new time keeps the day, and a new day keeps the time.

    A series comes back as `Once` if the change is to one occasion, as "10pm tonight" is.
    """
    assert now.tzinfo
    upcoming = schedule.next_after(now.timestamp(), now.tzinfo)
    if isinstance(schedule, Interval):
        schedule = replace(schedule, first=upcoming or 0)
    changes, is_this_one = readings(phrases, read_change), bool(_THIS_ONE.search(phrases[-1]))
    was, change = slots_of(schedule, now), reduce(Slots.amended_by, changes, Slots())
    is_some_days = change.every and set() < set(change.weekdays or ()) < set(was.weekdays or ())
    if is_some_days and change.times and "every" not in phrases[-1].lower():
        raise UnclearError(
            "Should its other days go? If so, answer as in “every Friday”. "
            "If not, say as in “move the Friday reminder to 7pm”."
        )
    if was.every and upcoming and not (change.every or change.days_off or change.shift):
        if not is_this_one and (series := _on_days(was, change, upcoming, now)):
            return schedule_of(_at_times(series, change), now)
        schedule = Once(upcoming)
    slots = reduce(Slots.amended_by, changes, slots_of(schedule, now))
    if isinstance(schedule, Once) and not (is_this_one and change.weekdays):
        due = datetime.fromtimestamp(schedule.at, now.tzinfo).date()
        if day := changed_day(due, change, now.date()):
            slots = replace(slots, day=day.day, month=day.month, year=day.year, day_or_month=None)
    return schedule_of(slots, now)


def slots_of(schedule: Schedule, now: datetime) -> Slots:
    assert now.tzinfo
    slots = read(schedule.describe(now.tzinfo)) or Slots()
    return replace(
        slots, times=slots.times and tuple(replace(t, is_exact=True) for t in slots.times)
    )


def _on_days(was: Slots, change: Slots, upcoming: float, now: datetime) -> Slots | None:
    """None unless the change names days in the way that the series itself does."""
    every, named = was.every or {}, change.filled().keys() - {"times", "part"}
    if not named:
        return None if "seconds" in every else was
    if named == {"day"} and "months" in every:
        return replace(was, day=change.day, nth=None, weekdays=None)
    if named <= {"day", "month", "day_or_month"} and every == {"months": 12}:
        day, month = change.day or was.day, change.month or was.month
        return replace(was, day=day, month=month, day_or_month=change.day_or_month)
    if named != {"weekdays"} or not (was.weekdays and change.weekdays) or every.get("days", 0) % 7:
        return None
    if was.day:  # every few weeks, counted from a date
        start = datetime.fromtimestamp(upcoming, now.tzinfo)
        start += timedelta(days=(change.weekdays[0] - start.weekday() + 3) % 7 - 3)
        start += timedelta(days=every["days"] if start <= now else 0)
        return replace(was, weekdays=None, day=start.day, month=start.month, year=start.year)
    return replace(was, weekdays=change.weekdays) if len(was.weekdays) == 1 else None


def _at_times(series: Slots, change: Slots) -> Slots:
    times, new = series.times or (), Slots(times=change.times, part=change.part)
    if len(times) > 1 and new.filled() and len(change.times or ()) <= 1:
        shown = [f"{each.hour:02}:{each.minute:02}" for each in times]
        raise UnclearError(
            f"It comes at {' and '.join(shown)}. Which should move? "
            f"Answer as in “from {shown[-1]} to 9pm”."
        )
    return series.amended_by(new)
