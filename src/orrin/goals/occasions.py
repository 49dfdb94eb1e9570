"""Single occasions of a goal: finding them, and skipping or moving one while the rest stay."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import islice
from math import inf
from typing import NamedTuple

from orrin.base.errors import InputError, UnclearError
from orrin.goals.model import Goal, Progress
from orrin.goals.schedules import Schedule, off_the_wall, on_the_wall
from orrin.goals.timing.days import possible_days
from orrin.goals.timing.parts import Part
from orrin.goals.timing.slots import Slots, Time

MOST_EXCEPTIONS = 200
_MOST_SEARCHED = 1440
_NIGHT_ENDS = 6


class Occasion(NamedTuple):
    usual: float
    """By the schedule."""
    at: float


def to_come(goal: Goal, zone: tzinfo) -> Iterator[Occasion]:
    occasion = Occasion(goal.usual, goal.upcoming)
    while occasion.usual:
        yield occasion
        progress = goal.round_after(max(occasion), zone)
        at = progress.occasion or 0
        occasion = Occasion(progress.instead_of or at, at)


def from_on(goal: Goal, start: float, zone: tzinfo) -> Iterator[float]:
    """The times at which it is still to come, without a walk through those before `start`."""
    at: float | None = goal.upcoming
    after = max(goal.usual, goal.upcoming, start - 1)
    while at:
        if at >= start:
            yield at
        progress = goal.round_after(after, zone)
        at, after = progress.occasion, max(progress.occasion or 0, progress.instead_of or 0)


def on_day(goal: Goal, day: date, zone: tzinfo, from_hour: int = 0) -> list[Occasion]:
    """Those still to come."""
    if not goal.schedule:
        return []
    start, end = _bounds(day, zone, from_hour)
    found = [Occasion(goal.usual, goal.upcoming)]
    for usual in _between(goal.schedule, max(start - 1, *found[0]), end, zone):
        found += [Occasion(usual, usual)] * (on_the_wall(usual, zone) not in goal.exceptions)
    for shown, shift in goal.exceptions_after(goal.usual, zone).items():
        if shift is not None:
            found.append(Occasion(usual := off_the_wall(shown, zone), usual + shift))
    return sorted(each for each in found if start <= each.at < end)


def named(goal: Goal, part: Part, now: datetime) -> list[Occasion]:
    """Those of a weekend, or of the first day that the part can mean. With no day, the next one."""
    zone, slots = now.tzinfo, part.slots
    assert zone

    def fits(occasion: Occasion) -> bool:
        at = datetime.fromtimestamp(occasion.at, zone)
        return part.has(Time(at.hour, at.minute, is_exact=True))

    if slots.every or slots.shift or slots.days_off or "seconds" in (slots.ahead or {}):
        return []
    if not slots.names_a_day:
        return list(islice(filter(fits, islice(to_come(goal, zone), _MOST_SEARCHED)), 1))
    is_night = slots.part == "night" and (slots.from_today != 0 or now.hour >= _NIGHT_ENDS)
    found: list[Occasion] = []
    for day in days_meant(slots, now.date()):
        found += filter(fits, on_day(goal, day, zone, _NIGHT_ENDS * is_night))
        if found and "weekend" not in (slots.which or ""):
            break
    return found


def days_meant(slots: Slots, today: date) -> list[date]:
    try:
        days = possible_days(slots, today)
    except UnclearError:  # an answer would be taken for the new time
        raise InputError("name the day by its date, as in “the reminder on 5 March”") from None
    return [today, *days] if slots.filled() == {"weekdays": (today.weekday(),)} else days


def passes_another(goal: Goal, usual: float, to: float, zone: tzinfo) -> bool:
    """Rounds come in order, so an occasion can move only between its neighbours."""
    for other in to_come(goal, zone):
        if other.usual >= usual + 1:
            return min(other) <= to
        if other.usual <= usual - 1 and max(other) >= to:
            return True
    return False


def excepted(goal: Goal, times: Mapping[float, float | None], zone: tzinfo) -> Goal:
    """`times` gives an occasion's new time for its usual one, or None to skip it."""
    shifts = {on_the_wall(usual, zone): to and to - usual for usual, to in times.items()}
    goal = replace(goal, exceptions={**goal.exceptions, **shifts})
    if len(goal.exceptions) > MOST_EXCEPTIONS:
        raise InputError(f"at most {MOST_EXCEPTIONS} times can be skipped; snooze it instead")
    if goal.usual not in times:
        return goal
    to = times[goal.usual]
    progress = Progress.toward(to, zone, goal.usual) if to else goal.round_after(goal.usual, zone)
    return replace(
        goal, round=goal.round + 1, progress=progress, due=progress.occasion, snoozed_until=0
    )


def inherited(new: Goal, old: Goal, now: datetime) -> Goal:
    """What was skipped, moved or paused stays so, even if the series now has another time."""
    zone, times = now.tzinfo, {}
    assert zone
    if not (new.aim.standing and new.schedule and old.schedule):
        return new
    is_paused = old.snoozed_until >= (old.schedule.next_after(old.usual, zone) or inf)
    resumes = old.snoozed_until - 1 if is_paused else 0
    for shown, shift in old.exceptions_after(max(now.timestamp(), resumes), zone).items():
        usual = off_the_wall(shown, zone)
        start, end = _bounds(datetime.fromisoformat(shown).date(), zone)
        was, is_now = ({*_between(s, start - 1, end, zone)} for s in (old.schedule, new.schedule))
        heirs = {at for at in is_now if abs(at - usual) < 1} or is_now - was
        if len(heirs) == 1:
            times[heirs.pop()] = None if shift is None else usual + shift
    new = excepted(new, times, zone)
    if is_paused and new.schedule:
        day, _ = _bounds(datetime.fromtimestamp(old.snoozed_until, zone).date(), zone)
        start = old.snoozed_until if day < now.timestamp() else day
        return replace(new, snoozed_until=new.schedule.next_after(start - 1, zone) or 0)
    return new


def _bounds(day: date, zone: tzinfo, from_hour: int = 0) -> tuple[float, float]:
    start = datetime.combine(day, time(from_hour), zone)
    return start.timestamp(), (start + timedelta(days=1)).timestamp()


def _between(schedule: Schedule, after: float, end: float, zone: tzinfo) -> Iterator[float]:
    while (after := schedule.next_after(after, zone) or end) < end:
        yield after
