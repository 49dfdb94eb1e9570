"""A part of a series: some of its times or weekdays, or the occasions of one day."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import filterfalse
from typing import TypeVar

from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.goals.schedules import Calendar, Schedule
from orrin.goals.timing.amend import slots_of
from orrin.goals.timing.resolve import schedule_of
from orrin.goals.timing.slots import Slots, Time

T = TypeVar("T")

_DAILY, _WEEKLY = {"days": 1.0}, {"days": 7.0}


@dataclass(frozen=True, slots=True)
class Part:
    slots: Slots = field(default_factory=Slots)
    is_once: bool = False
    """As "Thursday's" is, and "the Thursday one" is not."""

    def __bool__(self) -> bool:
        return self.is_once or bool(self.slots.filled())

    @property
    def recurs(self) -> bool:
        is_dated = self.slots.filled().keys() - {"weekdays", "times", "part"}
        return not self.is_once and bool(self.slots.every or not is_dated)

    def has(self, time: Time) -> bool:
        part, said = self.slots.part, self.slots.times
        return (not part or time.fits(part)) and (not said or any(_is(time, s) for s in said))


WHOLE = Part()


def _is(time: Time, said: Time) -> bool:
    hours = 24 if said.is_exact else 12
    return (said.hour % hours, said.minute) == (time.hour % hours, time.minute)


def divided(schedule: Schedule, part: Part, now: datetime) -> list[Schedule]:
    """The part as a series of its own, and then the rest. Empty if it is no series within it."""
    was, said = slots_of(schedule, now), part.slots
    others = said.filled().keys() - {"weekdays", "times", "part", *["every"] * bool(said.weekdays)}
    if not (was.every and part.recurs) or any(getattr(was, n) != getattr(said, n) for n in others):
        return []
    # The weekday on which a count of days starts is not one that it keeps to.
    is_weekly = not was.every.get("days", 0) % 7
    days = tuple(range(7)) if was.every == _DAILY else was.weekdays if is_weekly else None
    named_days, other_days = _split(days or (), lambda day: day in (said.weekdays or days or ()))
    named_times, other_times = _split(was.times or (), part.has)
    if (said.weekdays and not named_days) or ((said.times or said.part) and not named_times):
        return []
    if said.times and len(named_times) > len(said.times):
        raise InputError("it comes at that hour twice a day; say am or pm")
    if not (other_days or other_times):
        return [schedule]
    named, rest = was, []
    if other_days:
        assert now.tzinfo
        start = schedule.next_after(now.timestamp(), now.tzinfo) or 0
        if was.day and start - now.timestamp() > DAY:
            raise InputError("I cannot keep it to certain weekdays before it has started")
        named = Slots(
            every=_WEEKLY, weekdays=named_days, times=was.times, zone=was.zone, until=was.until
        )
        rest.append(replace(named, weekdays=other_days))
    if other_times:
        rest.append(replace(named, times=other_times))
    return [schedule_of(each, now) for each in (replace(named, times=named_times), *rest)]


def joined(schedules: Sequence[Schedule], now: datetime) -> list[Schedule]:
    """Two that differ only in their times, or only in their weekdays, are one."""
    if len(schedules) == 2 and all(isinstance(each, Calendar) for each in schedules):
        one, other = (slots_of(each, now) for each in schedules)
        if one.times and other.times and replace(one, times=other.times) == other:
            return [schedule_of(replace(one, times=one.times + other.times), now)]
        if one.weekdays and other.weekdays and replace(one, weekdays=other.weekdays) == other:
            days = tuple(sorted({*one.weekdays, *other.weekdays}))
            return [schedule_of(replace(one, weekdays=days), now)]
    return list(schedules)


def _split(items: Sequence[T], is_named: Callable[[T], bool]) -> tuple[tuple[T, ...], ...]:
    return tuple(filter(is_named, items)), tuple(filterfalse(is_named, items))
