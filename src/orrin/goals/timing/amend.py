"""A change to a schedule. Only what is named changes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from orrin.base.errors import UnclearError
from orrin.goals.schedules import Interval, Once, Schedule
from orrin.goals.timing.phrases import Slots, Time, read, replacement
from orrin.goals.timing.resolve import amended, schedule_of

_THIS_ONE = re.compile(r"(?i)\b(?:this|coming)\b")


def amend(schedule: Schedule, phrases: Sequence[str], now: datetime) -> Schedule:
    """A new time keeps the day, and a new day keeps the time.

    A series comes back as `Once` if the change is to one occasion, as "10pm tonight" is.
    """
    assert now.tzinfo
    pairs = [replacement(phrase) or (Slots(), phrase) for phrase in phrases]
    old, phrases = (pairs[-1][0] if pairs else Slots()), [new for _, new in pairs]
    upcoming = schedule.next_after(now.timestamp(), now.tzinfo)
    if isinstance(schedule, Interval):
        schedule = replace(schedule, first=upcoming or 0)
    was, change = _slots_of(schedule, now), amended(Slots(), phrases)
    if not (was.every and upcoming) or change.every or change.days_off or change.shift:
        return schedule_of(amended(was, phrases), now)
    series = None if _THIS_ONE.search(phrases[-1]) else _on_days(was, old, change, upcoming, now)
    if series is None:
        return schedule_of(amended(_slots_of(Once(upcoming), now), phrases), now)
    return schedule_of(_at_times(series, old, change), now)


def _slots_of(schedule: Schedule, now: datetime) -> Slots:
    assert now.tzinfo
    slots = read(schedule.describe(now.tzinfo)) or Slots()
    return replace(
        slots, times=slots.times and tuple(replace(t, is_exact=True) for t in slots.times)
    )


def _on_days(was: Slots, old: Slots, change: Slots, upcoming: float, now: datetime) -> Slots | None:
    """None unless the change names days in the way that the series itself does."""
    every, named = was.every or {}, change.filled().keys() - {"times", "part"}
    if not named:
        return None if "seconds" in every else was
    if named == {"day"} and "months" in every:
        return replace(was, day=change.day, nth=None, weekdays=None)
    if named <= {"day", "month", "day_or_month"} and every == {"months": 12}:
        return replace(was, day=change.day, month=change.month, day_or_month=change.day_or_month)
    if named != {"weekdays"} or not (was.weekdays and change.weekdays) or every.get("days", 0) % 7:
        return None
    if was.day:  # every few weeks, counted from a date
        start = datetime.fromtimestamp(upcoming, now.tzinfo)
        start += timedelta(days=(change.weekdays[0] - start.weekday() + 3) % 7 - 3)
        start += timedelta(days=every["days"] if start <= now else 0)
        return replace(was, weekdays=None, day=start.day, month=start.month, year=start.year)
    dropped = set(old.weekdays or was.weekdays)
    if not dropped <= set(was.weekdays):
        raise UnclearError("It does not come on that day. On which days should it come?")
    kept = set(was.weekdays) - dropped
    return (
        replace(was, weekdays=tuple(sorted({*kept, *change.weekdays})))
        if len(dropped) == 1
        else None
    )


def _at_times(series: Slots, old: Slots, change: Slots) -> Slots:
    times, new = series.times or (), Slots(times=change.times, part=change.part)
    if not new.filled() or len(change.times or ()) > 1:
        return series.amended_by(new)
    named = [each for each in times if _is_named(each, old)]
    if len(named) != 1:
        shown = [f"{each.hour:02}:{each.minute:02}" for each in times]
        raise UnclearError(
            f"It comes at {' and '.join(shown)}. Which should move? "
            f"Answer as in “from {shown[-1]} to 9pm”."
        )
    moved = replace(series, times=tuple(named)).amended_by(new)
    if not (kept := tuple(each for each in times if each not in named)):
        return moved
    if not (moved.times and all(each.is_exact for each in moved.times)):
        raise UnclearError("To which time? Answer as in “from 8pm to 9pm”.")
    return replace(moved, times=(*kept, *moved.times), part=None)


def _is_named(time: Time, old: Slots) -> bool:
    def is_same(said: Time) -> bool:
        hours = 24 if said.is_exact else 12
        return (said.hour % hours, said.minute) == (time.hour % hours, time.minute)

    return (not old.part or time.fits(old.part)) and all(map(is_same, old.times or ()))
