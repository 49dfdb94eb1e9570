"""The stretch of past time that a question names, down to a minute."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from orrin.base.clock import DAY, MINUTE
from orrin.base.text.display import count
from orrin.base.text.periods import period_in
from orrin.goals.timing.numbers import SPAN, in_figures, length, measure
from orrin.goals.timing.phrases import read

AROUND = 2 * MINUTE

_LATEST = re.compile(rf"\b(?:last|past|previous) (?:(?P<span>{SPAN})|(?P<unit>minute|hour))\b")
_AGO = re.compile(rf"\b(?P<since>since )?(?P<span>{SPAN}) ago\b")
_TIME = r"(?:\d\d?:\d\d(?::\d\d)?(?:\s?[ap]m)?|\d\d?(?:\.\d\d)?\s?[ap]m|noon|midnight)"
_CLOCK = re.compile(
    rf"""(?x) \b(?:(?P<way>since|after|before|until|till|up\ to)\ )?
    (?P<time>{_TIME}|(?:half|quarter)\ (?:past|to)\ \d\d?
    |(?:(?<=at\ )|(?<=around\ )|(?<=since\ )|(?<=before\ ))\d\d?(?![\d:]))\b
    (?:\ (?:and|to)\ (?P<end>{_TIME}))?"""
)
_DAYTIME = range(7, 19)
_FURTHEST = 3650 * DAY
_NIGHT_BEGINS, _NIGHT_ENDS = time(18), time(9)


@dataclass(frozen=True, slots=True)
class Window:
    start: float
    end: float
    label: str
    """It reads well after "no errors"."""
    moment: float | None = None
    """If it is around one."""


def today(now: datetime) -> Window:
    return Window(_on(now, time()).timestamp(), now.timestamp() + 1, "today")


def window_in(text: str, now: datetime) -> Window | None:
    """A time of day is its latest occurrence, unless a day or a part of one is named.

    >>> window_in("what happened at 7:21?", datetime(2027, 3, 1, 20)).label
    'around 19:21'
    """
    text, end = in_figures(text.lower()), now.timestamp() + 1
    if found := _LATEST.search(re.sub(r"\bjust (?:now|happened)", "last 5 minutes", text)):
        seconds = length(measure(found["span"] or f"1 {found['unit']}"))
        return _since(now.timestamp() - min(seconds, _FURTHEST), now)
    if (found := _AGO.search(text)) and (seconds := length(measure(found["span"]))) < DAY:
        at = now.timestamp() - seconds
        return _since(at, now) if found["since"] else _around(at, now)
    period = period_in(text, now)
    latest = min(period.end - timedelta(seconds=1), now) if period else now
    hours = _hours_meant(text, is_of_another_day=latest.date() < now.date())
    if (found := _CLOCK.search(text)) and (start := _latest(found["time"], latest, hours)):
        if found["end"] and (
            until := _latest(found["end"], start + timedelta(days=1), soonest=True)
        ):
            label = f"from {stamp(start.timestamp(), now)} to {until:%H:%M}"
            return Window(start.timestamp(), until.timestamp(), label)
        if found["way"] not in (None, "since", "after"):
            at = start.timestamp()
            return Window(_on(start, time()).timestamp(), at, f"from 00:00 to {stamp(at, now)}")
        return (_since if found["way"] else _around)(start.timestamp(), now)
    if re.search(r"\b(?:overnight|(?:last|the) night)\b", text):
        start = _on(now - timedelta(days=1), _NIGHT_BEGINS)
        return Window(start.timestamp(), min(_on(now, _NIGHT_ENDS).timestamp(), end), "overnight")
    if period is None:
        return None
    is_over = period.end < now
    label = re.sub("^this (?:morning|afternoon)$", "today", period.phrase)
    label = f"in {label}" if label.startswith(("the ", "past")) else label
    return Window(period.start.timestamp(), period.end.timestamp() if is_over else end, label)


def stamp(at: float, now: datetime, *, seconds: bool = False) -> str:
    moment = datetime.fromtimestamp(at, now.tzinfo)
    shown = f"{moment:%H:%M:%S}" if seconds else f"{moment:%H:%M}"
    return shown if moment.date() == now.date() else f"{shown} on {moment:%Y-%m-%d}"


def exactly(seconds: float) -> str:
    """
    >>> exactly(24.6), exactly(125), exactly(7500)
    ('25 seconds', '2 minutes 5 seconds', '2 hours 5 minutes')
    """
    left, parts = round(seconds), []
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        number, left = divmod(left, size)
        parts += [count(number, unit)] * bool(number)
    return " ".join(parts[:2]) or "under a second"


def _since(start: float, now: datetime) -> Window:
    """Lines are counted by the minute, so it says from which."""
    return Window(start, now.timestamp() + 1, f"since {stamp(start, now)}")


def _around(at: float, now: datetime) -> Window:
    minute = at // MINUTE * MINUTE
    return Window(minute - AROUND, minute + MINUTE + AROUND, f"around {stamp(at, now)}", at)


def _hours_meant(text: str, *, is_of_another_day: bool) -> range:
    """Those in which a time with no "am" or "pm" falls. On a past day, 9:30 is 09:30."""
    if "morning" in text:
        return range(12)
    if re.search("afternoon|evening", text):
        return range(12, 24)
    if not is_of_another_day or "night" in text:
        return range(24)
    return range(1, 13) if re.search(r"\d:\d\d", text) else _DAYTIME


def _latest(
    said: str, before: datetime, meant: range = range(24), *, soonest: bool = False
) -> datetime | None:
    """Within the day that ends then."""
    slots = read(f"at {said}")
    if not (slots and slots.times):
        return None
    at, second = slots.times[0], re.search(r":\d\d:([0-5]\d)", said)
    hours = [at.hour] if at.is_exact else [at.hour % 12, at.hour % 12 + 12]
    hours = [hour for hour in hours if hour in meant] or hours
    times = [_on(before, time(hour, at.minute, int(second[1]) if second else 0)) for hour in hours]
    return (min if soonest else max)(t - timedelta(days=t > before) for t in times)


def _on(day: datetime, at: time) -> datetime:
    return datetime.combine(day.date(), at, day.tzinfo)
