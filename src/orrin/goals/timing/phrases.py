"""Reads a time phrase into slots. A phrase is read whole or not at all."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.timing.numbers import SPAN, in_figures, measure

NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
LAST_DAY = -1
LONGEST = 200

_NEAR_HOURS = 4
_COMPLETE_A_SERIES = {"weekdays", "day", "month", "day_or_month", "times", "part"}
_HOURS_OF = {
    "am": range(12),
    "pm": range(12, 24),
    "morning": range(12),
    "afternoon": range(12, 19),
    "evening": (*range(16, 24), 0),
    "night": (*range(17, 24), *range(6)),
}


@dataclass(frozen=True, slots=True)
class Time:
    hour: int
    minute: int = 0
    is_exact: bool = False
    """It can only be one time of day, unlike a bare "at 8"."""

    def fits(self, part: str) -> bool:
        return not self.is_exact or self.hour in _HOURS_OF[part]

    def settled_by(self, earlier: "Time") -> "Time":
        """To move something from 8pm "to 9" is to move it to 9pm."""
        hours = (self.hour % 12, self.hour % 12 + 12) if earlier.is_exact else ()
        near = [hour for hour in hours if abs(hour - earlier.hour) <= _NEAR_HOURS]
        return Time(near[0], self.minute, is_exact=True) if near and not self.is_exact else self


@dataclass(frozen=True, slots=True, kw_only=True)
class Slots:
    ahead: dict[str, float] | None = None
    """Seconds, days and months from now."""
    from_today: int | None = None
    """0 for today, 1 for tomorrow."""
    weekdays: tuple[int, ...] | None = None
    which: str | None = None
    """`next` or `next week`."""
    day: int | None = None
    month: int | None = None
    year: int | None = None
    day_or_month: tuple[int, int] | None = None
    """A date in figures, in an order that is not known."""
    every: dict[str, float] | None = None
    times: tuple[Time, ...] | None = None
    part: str | None = None
    """Of the day: `am`, `pm`, `morning` and so on."""
    shift: dict[str, float] | None = None
    """From the time that the rest names, as in "an hour before 3pm"."""
    nth: int | None = None
    """Which of the month's Mondays, say; -1 for the last."""
    days_off: tuple[int, ...] | None = None

    def filled(self) -> dict[str, Any]:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: value for name, value in values if value is not None}

    @property
    def names_a_day(self) -> bool:
        return bool(self.filled().keys() - {"times", "part", "every", "shift", "days_off"})

    def amended_by(self, other: "Slots") -> "Slots":
        """What the amendment says of the day, or of the time of day, replaces what was said."""
        changes_day = other.names_a_day or other.every is not None
        exact = "seconds" in (other.ahead or other.every or {})
        when = Slots() if exact else self
        day = Slots() if changes_day else replace(self, times=None, part=None)
        if self.every and changes_day and other.filled().keys() <= _COMPLETE_A_SERIES:
            day = Slots(every=self.every)
        times, part = when.times, when.part
        if other.times:
            times = tuple(new.settled_by(times[0]) if times else new for new in other.times)
            times = other.times if other.part else times
            part = None if any(new.is_exact for new in times) else part
        elif other.part and not all(old.fits(other.part) for old in times or ()):
            times = None
        kept = replace(day, part=part, shift=when.shift)
        return replace(replace(kept, **other.filled()), times=times)


_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thur?s?|fri|sat|sun)"
_WEEKDAY_LIST = rf"{_WEEKDAY}s?(?:(?:,? and |, ?| ?& ?|/| to | through |-){_WEEKDAY}s?){{0,6}}"
_MONTH = f"({'|'.join(f'{name}|{name[:3]}' for name in MONTHS)}|sept)"
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (20\d\d))?"
_PART = "(morning|afternoon|evening|night)"
_HOUR = r"(\d{1,2}|noon|midnight)"


def _weekdays(text: str) -> tuple[int, ...]:
    days = [[d[:3] for d in WEEKDAYS].index(word[:3]) for word in re.findall(_WEEKDAY, text)]
    if len(days) == 2 and re.search(" to | through |-", text):
        days = [(days[0] + n) % 7 for n in range((days[1] - days[0]) % 7 + 1)]
    return tuple(sorted(set(days)))


def _date(day: str, month: str, year: str | None) -> Slots:
    number = [name[:3] for name in MONTHS].index(month[:3]) + 1
    return Slots(day=int(day), month=number, year=int(year) if year else None)


def _figures(one: str, other: str, year: str | None) -> Slots:
    full_year = int(year) % 100 + 2000 if year else None
    return Slots(day_or_month=(int(one), int(other)), year=full_year)


def _time(hour: str, minute: str | None = None, half: str | None = None, shift: int = 0) -> Slots:
    number = {"noon": 12, "midnight": 0}.get(hour) if hour.isalpha() else int(hour)
    assert number is not None
    if number > (12 if half else 23) or int(minute or 0) > 59 or abs(shift) > 59:
        raise ValueError(hour)
    is_exact = bool(half) or hour.isalpha() or hour.startswith("0") or number > 12
    if half:
        number = number % 12 + 12 * (half == "p")
    number, minutes = divmod((number * 60 + int(minute or 0) + shift) % 1440, 60)
    return Slots(times=(Time(number if is_exact else number or 12, minutes, is_exact),))


def _past_or_to(amount: str, way: str, hour: str, half: str | None) -> Slots:
    minutes = {"half": 30, "quarter": 15}.get(amount) or int(amount)
    return _time(hour, None, half, minutes if way in ("past", "after") else -minutes)


def _shift(span: str, way: str) -> Slots:
    sign = 1 if way in ("after", "from", "on") else -1
    return Slots(shift={unit: sign * size for unit, size in measure(span).items()})


_UNIT_EVERY: dict[str, dict[str, float]] = {
    "hour": {"seconds": 3600},
    "dai": {"days": 1},
    "week": {"days": 7},
    "month": {"months": 1},
    "year": {"months": 12},
}
_HALF = r"(?: ?([ap])m)"
_SPOKEN = r"(\d\d?)[ -](?:oh? |(?=\d\d))(\d\d?)"
"""As in "four thirty", once its numbers are in figures."""
_FRAGMENTS: dict[str, Callable[..., Slots]] = {
    rf"(?:in|after) (?:about )?({SPAN})(?: from now|'? time)?": lambda s: Slots(ahead=measure(s)),
    rf"({SPAN}) (?:from (?:now|today)|later)": lambda span: Slots(ahead=measure(span)),
    rf"({SPAN}) (before(?:hand)?|earl(?:y|ier)|in advance|after)": _shift,
    r"(\d\d? weeks?) (from|on)": _shift,
    "the (day|week) (before)": lambda unit, way: _shift(f"1 {unit}", way),
    "(?:later )?today": lambda: Slots(from_today=0),
    "(?:later )?toni(?:ght|te)": lambda: Slots(from_today=0, part="night"),
    f"(?:later )?this {_PART}": lambda part: Slots(from_today=0, part=part),
    "tomm?orr?ow|tmrw?|tmw": lambda: Slots(from_today=1),
    "(?:the )?day after tomorrow": lambda: Slots(from_today=2),
    f"(?:this |(?:this |the )?coming )?({_WEEKDAY})": lambda day: Slots(weekdays=_weekdays(day)),
    f"next ({_WEEKDAY})": lambda day: Slots(weekdays=_weekdays(day), which="next"),
    "next week": lambda: Slots(which="next week"),
    r"(?:the )?(\d{1,2})(?:st|nd|rd|th)": lambda day: Slots(day=int(day)),
    "(?:the )?first(?: day)?(?= of)": lambda: Slots(day=1),
    "(?:the )?(?:last day|end)(?= of)": lambda: Slots(day=LAST_DAY),
    "of the month": Slots,
    f"(?:the |every )?({'|'.join(NTH)}) ({_WEEKDAY}) (?:of|in) (?:every|each) month": (
        lambda nth, day: Slots(every={"months": 1}, nth=NTH[nth], weekdays=_weekdays(day))
    ),
    f"(?:except|but not) (?:on |for )?({_WEEKDAY_LIST})": lambda days: Slots(
        days_off=_weekdays(days)
    ),
    "(?:except|but not) (?:on |at |for )?weekends": lambda: Slots(days_off=(5, 6)),
    f"(?:the )?{_DAY} (?:of )?{_MONTH}{_YEAR}": _date,
    f"{_MONTH} (?:the )?{_DAY}{_YEAR}": lambda month, day, year: _date(day, month, year),
    r"(20\d\d)[-/](\d\d?)[-/](\d\d?)": lambda y, m, d: Slots(year=int(y), month=int(m), day=int(d)),
    r"(\d\d?)/(\d\d?)(?:/(\d{4}|\d\d))?": _figures,
    r"(\d\d?)\.(\d\d?)\.(\d{4})?": _figures,
    rf"(?:of )?(?:every|each) ({SPAN})": lambda span: Slots(every=measure(span)),
    "(?:of )?(?:every|each) (minute|hour|day|week|month|year)": lambda unit: Slots(
        every=measure(f"1 {unit}")
    ),
    "every other (hour|day|week)": lambda unit: Slots(every=measure(f"2 {unit}")),
    f"every other ({_WEEKDAY})": lambda day: Slots(every={"days": 14}, weekdays=_weekdays(day)),
    "(hour|dai|week|month|year)ly": lambda unit: Slots(every=_UNIT_EVERY[unit]),
    "everyday": lambda: Slots(every={"days": 1}),
    f"(?:every|each) {_PART}": lambda part: Slots(every={"days": 1}, part=part),
    "(?:every|each) (?:week|work|working |business )day|(?:week|work)days": lambda: Slots(
        every={"days": 7}, weekdays=(0, 1, 2, 3, 4)
    ),
    "(?:every|each) weekend|weekends": lambda: Slots(every={"days": 7}, weekdays=(5, 6)),
    f"(?:(?:every|each) |(?={_WEEKDAY}(?:s|-| through )))({_WEEKDAY_LIST})": lambda days: Slots(
        every={"days": 7}, weekdays=_weekdays(days)
    ),
    rf"(\d{{1,2}})(?:[:.]?(\d\d))?{_HALF}": _time,
    r"half (\d\d?)(?: ?([ap])m)?": lambda hour, half: _time(hour, "30", half),
    r"(\d{1,2}):(\d\d)(?::00)?h?": _time,
    r"(?:at|by|around|and) (\d{1,2})(?:(?:\.|h)(\d\d))?(?![ ]?[ap]m\b|[:/])": _time,
    rf"(?:at|by|around|and) {_SPOKEN}{_HALF}?": _time,
    f"{_SPOKEN}{_HALF}": _time,
    rf"(\d{{1,2}}) o'?clock(){_HALF}?": _time,
    "(?:12 )?(noon|midnight)": _time,
    "midday": lambda: _time("noon"),
    rf"(?:a )?(half|quarter|\d\d?)(?: minutes)? (past|after|to) {_HOUR}{_HALF}?": _past_or_to,
    f"(?:in the )?{_PART}s?": lambda part: Slots(part=part),
    "([ap]m)": lambda half: Slots(part=half),
}
_READERS = [(re.compile(f"(?:{p})(?![^ ,])"), build) for p, build in _FRAGMENTS.items()]
_LINK = re.compile(
    r"[ ,]*(?:(?:at about|at around|at|on|by|around|and|from|starting(?: on| from)?) |@ ?)?"
)
_GAP = re.compile("[ ,]*")
_MONTH_OR_YEAR = re.compile(rf"(?:in )?{_MONTH}? ?(20\d\d)?(?: (.+))?")


def read(phrase: str) -> Slots | None:
    """
    >>> read("next Friday 9am").filled()
    {'weekdays': (4,), 'which': 'next', 'times': (Time(hour=9, minute=0, is_exact=True),)}
    >>> read("Friday-ish")
    """
    if len(phrase) > LONGEST:
        return None
    text = _plain(phrase)
    slots: Slots | None = Slots()
    while text and slots:
        fragment, text = _take(text)
        slots = fragment and _joined(slots, fragment)
    return slots if slots and slots.filled() else None


def can_begin(text: str) -> bool:
    """A quick test of whether any phrase may stand at its start."""
    return _take(_plain(re.sub(r"'s\b|[.;:!?]+(?= |$)", "", text[:LONGEST])))[0] is not None


def read_change(phrase: str) -> Slots | None:
    """A change may also name only a month or a year, as the rest of the date is known."""
    if (slots := read(phrase)) or not (match := _MONTH_OR_YEAR.fullmatch(phrase.lower())):
        return slots
    month, year, rest = match.groups()
    more = read(rest) if rest else Slots()
    date = replace(_date("1", month, year), day=None) if month else Slots(year=int(year or 0))
    return _joined(date, more) if more and (month or year) else None


def as_time(phrase: str) -> str:
    """With the "at" or "in" that it needs to be read, or nothing."""
    return next(filter(read, (phrase, f"at {phrase}", f"in {phrase}")), "")


def replacement(phrase: str) -> tuple[Slots, str] | None:
    """What is to go and what is to take its place, in a phrase such as "from 8pm to 9pm"."""
    match = re.fullmatch(r"(?i)from (.+?) to (.+)", phrase.strip())
    old, new = (read(as_time(match[1])), as_time(match[2])) if match else (None, "")
    return (old, new) if old and new else None


def _plain(phrase: str) -> str:
    text = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", " ".join(phrase.lower().split()))
    return in_figures(text.replace("\u2019", "'")).strip(" ,")


def _take(text: str) -> tuple[Slots | None, str]:
    """The longest fragment at the start, with or without a linking word before it."""
    starts = {match.end() for pattern in (_GAP, _LINK) if (match := pattern.match(text))}
    matches = [(m, b) for at in sorted(starts) for p, b in _READERS if (m := p.match(text, at))]
    if not matches:
        return None, ""
    match, build = max(matches, key=lambda pair: pair[0].end())
    try:
        return build(*match.groups()), text[match.end() :]
    except ValueError:
        return None, ""


def _joined(slots: Slots, more: Slots) -> Slots | None:
    """None if the two say the same kind of thing twice. Only times of day can be listed."""
    if slots.times and more.times:
        return replace(slots, times=slots.times + more.times)
    if slots.filled().keys() & more.filled().keys():
        return None
    return replace(slots, **more.filled())
