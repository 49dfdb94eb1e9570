"""Reads a time phrase into slots. A phrase is read whole or not at all."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.timing import holidays
from orrin.goals.timing.numbers import SPAN, length, measure
from orrin.goals.timing.slots import ENDS, LAST_DAY, NTH, Slots, Time
from orrin.goals.timing.spelling import MONTH, WEEKDAY, respelled
from orrin.goals.timing.zones import ABBREVIATIONS, zone_named

LONGEST = 200

_WEEKDAY_LIST = rf"{WEEKDAY}s?(?:(?:,? and |, ?| ?& ?|/| to | through |-){WEEKDAY}s?){{0,6}}"
_MONTH = f"({MONTH})"
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:(?:,? |,|[-/.]| of | in )(20\d\d))?"
_EVERY = "(?:(?:of )?(?:every|each)|once(?: 1| per| every))"
_PARTS = "morning|afternoon|evening|night"
_PART = f"({_PARTS})"
_HOUR = r"(\d{1,2}|noon|midnight)(?: o'?clock)?"


def _weekdays(text: str) -> tuple[int, ...]:
    days = [[d[:3] for d in WEEKDAYS].index(word[:3]) for word in re.findall(WEEKDAY, text)]
    if len(days) == 2 and re.search(" to | through |-", text):
        days = [(days[0] + n) % 7 for n in range((days[1] - days[0]) % 7 + 1)]
    return tuple(sorted(set(days)))


def _date(day: str, month: str, year: str | None) -> Slots:
    number = [name[:3] for name in MONTHS].index(month[:3]) + 1
    return Slots(day=int(day), month=number, year=int(year) if year else None)


def _figures(one: str, other: str, year: str | None) -> Slots:
    full_year = int(year) + 2000 * (len(year) == 2) if year else None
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


def _zone(name: str) -> Slots:
    if not (zone := zone_named(name)):
        raise ValueError(name)
    return Slots(zone=zone)


def _holiday(name: str) -> Slots:
    day, month = holidays.FIXED.get(name, (None, None))
    return Slots(day=day, month=month, holiday=None if day else name)


def _times_a_day(number: str) -> Slots:
    return Slots(every={"days": 1}, per_day=2 if number == "twice" else int(number[0]))


_DAY_ENDS = Slots(times=(Time(23, 59, is_exact=True),))
_HOLIDAY = "|".join(sorted(holidays.FIXED | holidays.MOVABLE, key=len, reverse=True))
_UNIT_EVERY: dict[str, dict[str, float]] = {
    "hour": {"seconds": 3600},
    "dai": {"days": 1},
    "week": {"days": 7},
    "fortnight": {"days": 14},
    "month": {"months": 1},
    "quarter": {"months": 3},
    "year": {"months": 12},
}
_HALF = r"(?: ?([ap])m)"
_SPOKEN = r"(\d\d?)[ -](?:oh? |(?=\d\d))(\d\d?)"
"""As in "four thirty", once its numbers are in figures."""
_MINUTES_TO = (
    r"(?:a |(?:at|by|around) )?"
    r"(half|quarter|\d\d?(?= minutes)|1[3-9]|2\d|(?:(?<=at )|(?<=by )|(?<=round ))(?:5|10))"
    r"(?: minutes)?"
)
"""A bare "10 to 11" may as well be a stretch of hours, and "2 to 4" always is."""
_BEFORE_A_PART = f"(?=,? (?:tonight|at night|(?:in the|this|tomorrow) (?:{_PARTS}|[ap]m)))"
_FRAGMENTS: dict[str, Callable[..., Slots]] = {
    rf"(?:in|after) (?:about |around |exactly |another )?({SPAN})(?: from now|'? time)?": (
        lambda span: Slots(ahead=measure(span))
    ),
    "(?:of )?(?:the )?week after next": lambda: Slots(ahead={"days": 14}),
    rf"({SPAN}) (?:(?:from|after) (?:now|today)|later|hence)": lambda span: Slots(
        ahead=measure(span)
    ),
    rf"({SPAN}) (before(?:hand)?|earl(?:y|ier)|in advance|after)": _shift,
    r"(\d\d? weeks?) (on)": _shift,
    r"(\d{1,3} (?:day|week|month|year)s?) (from)": _shift,
    rf"([2-9]) ({WEEKDAY})s from now": lambda number, day: Slots(
        weekdays=_weekdays(day), shift={"days": 7 * (int(number) - 1)}
    ),
    "the (day|week) (before)": lambda unit, way: _shift(f"1 {unit}", way),
    "(?:later )?today": lambda: Slots(from_today=0),
    "(?:later )?toni(?:ght|te)": lambda: Slots(from_today=0, part="night"),
    f"(?:later )?this {_PART}": lambda part: Slots(from_today=0, part=part),
    "tomm?orr?ow|tmrw?|tmw": lambda: Slots(from_today=1),
    rf"(\d\d? weeks?)(?= tomorrow| {WEEKDAY}$)": lambda span: _shift(span, "from"),
    "(?:the )?day after (?:tomm?orr?ow|tmrw?)": lambda: Slots(from_today=2),
    f"(?:this |(?:this |the )?(?:up)?coming )?({WEEKDAY})": lambda day: Slots(
        weekdays=_weekdays(day)
    ),
    f"(?:the |this )?next ({WEEKDAY})": lambda day: Slots(weekdays=_weekdays(day), which="next"),
    f"({WEEKDAY}) week": lambda day: Slots(weekdays=_weekdays(day), shift={"days": 7}),
    "(?:of |in )?(this week|next week)": lambda which: Slots(which=which),
    "(?:(?:at|over|for) the|the|this(?: coming)?) weekend": lambda: Slots(which="this weekend"),
    "next weekend": lambda: Slots(which="next weekend"),
    r"(?:the )?(\d{1,2})(?:st|nd|rd|th)(?: day)?": lambda day: Slots(day=int(day)),
    r"on the (\d\d?)(?=$|,| at )": lambda day: Slots(day=int(day)),
    rf"({WEEKDAY}),? (?:the )?(1[3-9]|[23]\d|\d\d?(?= at | around ))(?=$|,| at | around )": (
        lambda weekday, day: Slots(weekdays=_weekdays(weekday), day=int(day))
    ),
    "(?:of |in )?(this|next) month": lambda which: Slots(months_on=int(which == "next")),
    "(?:of )?(this|next) year": lambda which: Slots(years_on=int(which == "next")),
    f"(?:of|in) {_MONTH}": lambda month: replace(_date("1", month, None), day=None),
    r"(?:of |in )?(20\d\d)": lambda year: Slots(year=int(year)),
    f"(?:the )?({'|'.join(NTH)}) ({WEEKDAY})(?= of | in | (?:this|next) month)": lambda nth, day: (
        Slots(nth=NTH[nth], weekdays=_weekdays(day))
    ),
    f"(?:this |next |the )?({_HOLIDAY})": _holiday,
    "(?:the )?end of (?:the |this )?year": lambda: Slots(day=31, month=12),
    "(?:the )?(?:end of (?:the )?day|eod)": lambda: _DAY_ENDS,
    rf"(?:the )?end of(?= to| (?:this |next )?{WEEKDAY}\b)": lambda: _DAY_ENDS,
    "(?:the )?(?:close of business|cob|end of (?:the )?work(?:ing)? ?day)": lambda: _time("17"),
    "(?:the )?(?:first(?: day)?|start|beginning)(?= of)|(?:the )?first day(?= in )": lambda: Slots(
        day=1
    ),
    "(?:the )?(?:last day(?= of| in )|end(?= of))": lambda: Slots(day=LAST_DAY),
    "of the month": Slots,
    f"(?:the |every )?({'|'.join(NTH)}) ({WEEKDAY}) (?:of|in) (?:every|each) month": (
        lambda nth, day: Slots(every={"months": 1}, nth=NTH[nth], weekdays=_weekdays(day))
    ),
    f"(?:except|but not) (?:on |for )?({_WEEKDAY_LIST})": lambda days: Slots(
        days_off=_weekdays(days)
    ),
    "(?:except|but not) (?:on |at |for )?weekends": lambda: Slots(days_off=(5, 6)),
    f"(?:the )?{_DAY}(?: day)? (?:of )?{_MONTH}{_YEAR}": _date,
    f"(?:this )?{_MONTH},? (?:the )?{_DAY}{_YEAR}": lambda month, day, year: _date(
        day, month, year
    ),
    r"(20\d\d)[-/. ](\d\d?)[-/. ](\d\d?)": lambda y, m, d: Slots(
        year=int(y), month=int(m), day=int(d)
    ),
    r"(\d\d?)/(\d\d?)(?:/(\d{4}|\d\d))?": _figures,
    r"(\d\d?)[-.](\d\d?)[-.](\d{4}|\d\d)": _figures,
    r"on (\d\d?)[-.](\d\d?)()(?! ?[ap]m)": _figures,
    r"(\d\d?)\.(\d\d?)\.(\d{4})?": _figures,
    rf"(?:of )?(?:every|each) ({SPAN})": lambda span: Slots(every=measure(span)),
    f"{_EVERY} (minute|hour|day|week|month|year)": lambda unit: Slots(every=measure(f"1 {unit}")),
    "every other (hour|day|week|month)": lambda unit: Slots(every=measure(f"2 {unit}")),
    f"every other ({WEEKDAY})": lambda day: Slots(every={"days": 14}, weekdays=_weekdays(day)),
    "(hour|dai|week|fortnight|month|quarter|year)ly": lambda unit: Slots(every=_UNIT_EVERY[unit]),
    "(twice|[2-4] times) (?:1 day|per day|every day|each day|daily)": _times_a_day,
    rf"for (?:the next )?({SPAN})": lambda span: Slots(lasts=measure(span)),
    r"(?:for )?(\d{1,3}) times": lambda number: Slots(count=int(number)),
    r"((?:utc|gmt) ?[-+]\d\d?(?::00)?)": _zone,
    f"({'|'.join(ABBREVIATIONS)})": _zone,
    r"(?:in )?([a-z][\w/+-]*(?: [a-z]+){0,2}?) time": _zone,
    rf"(\d\d?){_BEFORE_A_PART}": _time,
    f"{_SPOKEN}{_BEFORE_A_PART}": _time,
    "everyday": lambda: Slots(every={"days": 1}),
    f"(?:every|each) {_PART}": lambda part: Slots(every={"days": 1}, part=part),
    "(?:every|each) (?:week|work|working |business )day|(?:week|work)days": lambda: Slots(
        every={"days": 7}, weekdays=(0, 1, 2, 3, 4)
    ),
    "(?:every|each) weekend|weekends": lambda: Slots(every={"days": 7}, weekdays=(5, 6)),
    f"(?:(?:every|each) |(?={WEEKDAY}(?:s|-| through )))({_WEEKDAY_LIST})": lambda days: Slots(
        every={"days": 7}, weekdays=_weekdays(days)
    ),
    rf"(\d{{1,2}})(?:[:.]?(\d\d))?{_HALF}": _time,
    r"(?:at|by|around) (?:oh? )?(0\d|1[3-9]|2[1-3])([0-5]\d)(?: ?h(?:ours|rs)?)?": _time,
    r"half (\d\d?)(?: ?([ap])m)?": lambda hour, half: _time(hour, "30", half),
    r"(\d{1,2}):(\d\d)(?::00)?h?": _time,
    r"(?:at|by|around) (1[3-9]|2[0-3])h": lambda hour: _time(hour, "00"),
    r"(?:at|by|around|and) (\d{1,2})(?:(?:\.|h)(\d\d))?(?![ ]?[ap]m\b|[:/])": _time,
    rf"(?:at|by|around|and) {_SPOKEN}{_HALF}?": _time,
    f"{_SPOKEN}{_HALF}": _time,
    rf"(\d{{1,2}}) o'?clock(){_HALF}?": _time,
    "(?:12 )?(noon|midnight)": _time,
    "midday": lambda: _time("noon"),
    rf"(?:a )?(half|quarter|\d\d?)(?: minutes)? (past|after) {_HOUR}{_HALF}?": _past_or_to,
    rf"{_MINUTES_TO} (to|till?) {_HOUR}{_HALF}?": _past_or_to,
    f"(?:in (?:the )?)?{_PART}s?": lambda part: Slots(part=part),
    "(?:in the )?([ap]m)": lambda half: Slots(part=half),
}
_READERS = [(re.compile(f"(?:{p})(?![^ ,])"), build) for p, build in _FRAGMENTS.items()]
_LINK = re.compile(
    r"[ ,]*(?:(?:at about|at around|at|on|by|around|and|from"
    r"|(?:starting|beginning)(?: on| from)?) |@ ?)?"
)
_UNTIL = re.compile(",? (?:until|till|through|ending(?: on)?|up to) ")
_GAP = re.compile("[ ,]*")
_MONTH_OR_YEAR = re.compile(rf"(?:in )?{_MONTH}? ?(20\d\d)?(?: (.+))?")


@lru_cache(maxsize=256)
def read(phrase: str) -> Slots | None:
    """
    >>> read("next Friday 9am").filled()
    {'weekdays': (4,), 'which': 'next', 'times': (Time(hour=9, minute=0, is_exact=True),)}
    >>> read("Friday-ish")
    """
    if len(phrase) > LONGEST:
        return None
    text = respelled(phrase)
    slots = _whole(text) or _with_an_end(text)
    if not slots or slots.filled().keys() <= {"zone"}:
        return None
    lacks_a_day = not (slots.day or slots.nth or slots.day_or_month or slots.holiday)
    is_partial = {"month", "year", "months_on", "years_on"} & slots.filled().keys()
    return None if lacks_a_day and is_partial else slots


def can_begin(text: str) -> bool:
    """A quick test of whether any phrase may stand at its start."""
    return _take(respelled(re.sub(r"'s\b|[.;:!?]+(?= |$)", "", text[:LONGEST])))[0] is not None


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


def as_length(phrase: str) -> str:
    """
    >>> as_length("30 min"), as_length("for 1h"), as_length("10"), as_length("Friday")
    ('in 30 min', 'in 1h', 'in 10 minutes', '')
    """
    found = re.fullmatch(rf"(?:for )?(?:({SPAN})|(\d{{1,4}}))", respelled(phrase[:LONGEST]))
    return f"in {found[1] or f'{found[2]} minutes'}" if found else ""


def replacement(phrase: str) -> tuple[Slots, str] | None:
    """What is to go and what is to take its place, in a phrase such as "from 8pm to 9pm"."""
    match = re.fullmatch(r"(?i)from (.+?) to (.+)", phrase.strip())
    old, new = (read(as_time(match[1])), as_time(match[2])) if match else (None, "")
    return (old, new) if old and new else None


def _whole(text: str) -> Slots | None:
    slots: Slots | None = Slots()
    while text and slots:
        fragment, text = _take(text)
        slots = fragment and _joined(slots, fragment)
    return slots


def _with_an_end(text: str) -> Slots | None:
    """In "every day until Friday at 8" the time is that of the series, which has no other."""
    parts = _UNTIL.split(text, maxsplit=1)
    series, end = (_whole(parts[0]), _whole(parts[1])) if parts[1:] else (None, None)
    if not (series and series.every and end and end.filled()) or end.every:
        return None
    if "seconds" not in series.every and not (series.times or series.part):
        series = replace(series, times=end.times, part=end.part, zone=end.zone)
        end = replace(end, times=None, part=None, zone=None)
    return _joined(series, Slots(until=end))


def _take(text: str) -> tuple[Slots | None, str]:
    """The longest fragment at the start, with or without a linking word before it."""
    starts = {match.end() for pattern in (_GAP, _LINK) if (match := pattern.match(text))}
    matches = [(m, b) for at in sorted(starts) for p, b in _READERS if (m := p.match(text, at))]
    for match, build in sorted(matches, key=lambda pair: -pair[0].end()):
        with suppress(ValueError):
            return build(*match.groups()), text[match.end() :]
    return None, ""


def _joined(slots: Slots, more: Slots) -> Slots | None:
    """None if the two say the same kind of thing twice. Only times of day can be listed."""
    if slots.times and more.times:
        return replace(slots, times=slots.times + more.times)
    if more.zone and not (slots.times or slots.part):
        return None
    if ENDS & more.filled().keys() and not _can_end(slots, more):
        return None
    if more.every == slots.every == {"days": 1}:  # "every day, twice a day"
        more = replace(more, every=None)
    if slots.filled().keys() & more.filled().keys():
        return None
    return replace(slots, **more.filled())


def _can_end(series: Slots, end: Slots) -> bool:
    """In "every day for 20 minutes", the length is that of the task."""
    if not series.every or ENDS & series.filled().keys():
        return False
    return not end.lasts or length(end.lasts) > length(series.every)
