"""Settles which time of day was meant, or asks."""

import re
from datetime import datetime, time

from orrin.base.errors import UnclearError
from orrin.goals.timing.slots import Slots, Time

_USUAL = {"morning": time(9), "afternoon": time(15), "evening": time(18), "night": time(21)}
_SPREAD = {2: (9, 21), 3: (9, 15, 21), 4: (9, 13, 17, 21)}
_SMALL_HOURS = range(6)
# A task cannot settle the half of the day ("book dinner"), but it can put the usual one in doubt.
_EARLY_TASK = re.compile(r"(?i)\b(?:wake|get up|alarm|breakfast|sunrise|airport)\b")
_WAKING = re.compile(r"(?i)to (?:wake|get) up$")
_EARLIEST_WAKING = 4
_LONGEST_NAP = 4
_LATE_TASK = re.compile(r"(?i)\b(?:dinner|supper|bed(?:time)?|sleep|party|pub|drinks|concert)\b")


def times_of_day(slots: Slots, now: datetime, task: str) -> list[time]:
    if slots.per_day and not slots.times:
        return [time(hour) for hour in _SPREAD[slots.per_day]]
    if slots.times:
        if slots.per_day and len(slots.times) != slots.per_day:
            raise UnclearError(f"At which {slots.per_day} times?")
        if slots.part and not any(each.fits(slots.part) for each in slots.times):
            raise UnclearError("That names two different times of day. Which do you mean?")
        return sorted({_settled(each, slots, now, task) for each in slots.times})
    if slots.part in ("am", "pm"):
        raise UnclearError("At what time?")
    return [_USUAL[slots.part or "morning"]]


def _settled(said: Time, slots: Slots, now: datetime, task: str) -> time:
    if said.is_exact:
        return time(said.hour, said.minute)
    early, late = time(said.hour % 12, said.minute), time(said.hour % 12 + 12, said.minute)
    if slots.part:
        at_night = slots.part == "night" and early.hour in _SMALL_HOURS
        return early if at_night or slots.part in ("am", "morning") else late
    if said.hour == 12 or (slots.from_today == 0 and early <= now.time()):
        return late
    is_given_a_day = slots.names_a_day or slots.every
    is_soon = early <= now.time() and 0 <= late.hour - now.hour <= _LONGEST_NAP
    if early.hour >= _EARLIEST_WAKING and _WAKING.match(task) and (is_given_a_day or not is_soon):
        return early
    if is_given_a_day:
        choice = _on_a_given_day(early, late)
    else:
        choice = _whichever_is_next(early, late, now.time())
    if choice is None or (_LATE_TASK if choice == early else _EARLY_TASK).search(task):
        raise UnclearError(f"Do you mean {early:%H:%M} or {late:%H:%M}?")
    return choice


def _on_a_given_day(early: time, late: time) -> time | None:
    """People mean waking hours. Six is one at both ends of the day."""
    if early.hour == 6:
        return None
    return late if early.hour in _SMALL_HOURS else early


def _whichever_is_next(early: time, late: time, now: time) -> time | None:
    """None where the next one is not also the natural one."""
    if early <= now < late:
        return late if early.hour <= 6 else None
    return None if early.hour in _SMALL_HOURS else early
