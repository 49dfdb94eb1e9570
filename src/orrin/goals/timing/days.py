"""Settles which days a phrase can mean, soonest first, or asks."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from dateutil.relativedelta import FR, MO, SA, SU, TH, TU, WE, relativedelta

from orrin.base.clock import DAY
from orrin.base.errors import UnclearError
from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.timing.holidays import MOVABLE
from orrin.goals.timing.numbers import length
from orrin.goals.timing.slots import LAST_DAY, Slots

FURTHEST = 50 * 365 * DAY
TOO_FAR = "That is more than fifty years away. When do you mean?"

_MUCH_NEARER = 3
_TOO_NEAR_TO_BE_NEXT = timedelta(days=3)
"""A day so near is called "Friday" or "this Friday", so "next Friday" may well be the one after."""
_STAND_ALONE = {"every", "ahead", "which", "from_today", "nth", "holiday", "months_on", "years_on"}


def day_and_month(slots: Slots) -> tuple[int | None, int | None]:
    if not slots.day_or_month:
        return slots.day, slots.month
    low, high = sorted(slots.day_or_month)
    if 1 <= low < high <= 12:
        one, other = f"{low} {MONTHS[high - 1]}", f"{high} {MONTHS[low - 1]}"
        raise UnclearError(f"Do you mean {one.title()} or {other.title()}?")
    return high, low


def possible_days(slots: Slots, today: date) -> list[date]:
    day, month = day_and_month(_in_the_order_that_fits(slots, today))
    dated = slots.nth or slots.holiday if day is None else day
    if sum(each is not None for each in (dated, slots.ahead, slots.from_today, slots.which)) > 1:
        raise UnclearError("That names two different days. Which do you mean?")
    if dated is not None:
        if not (days := _by_the_calendar(slots, day, month, today)):
            raise UnclearError("There is no such date. Which day do you mean?")
    elif slots.ahead or slots.from_today is not None:
        days = [_counted(slots, today)]
    elif slots.which in ("this weekend", "next weekend"):
        return _weekend(slots, today)
    elif slots.weekdays:
        # Someone who means today says so, or gives a time.
        days = _named(slots.weekdays[0], slots.which, today)
        return [day for day in days if day != today or slots.times or slots.part]
    elif slots.which:
        raise UnclearError(f"Which day {slots.which}?")
    else:
        return [today, today + timedelta(days=1)]
    if slots.weekdays and days[0].weekday() not in slots.weekdays:
        fitting = next((each for each in days if each.weekday() in slots.weekdays), None)
        hint = f", but {_spelled(fitting)} {fitting.year} is" if fitting else ""
        raise UnclearError(
            f"{_spelled(days[0])} is not a {_name(slots.weekdays[0])}{hint}. Which day?"
        )
    return days


def _in_the_order_that_fits(slots: Slots, today: date) -> Slots:
    """In "Sunday 12/7", the weekday may show which figure is the month."""
    if not (slots.day_or_month and slots.weekdays):
        return slots
    orders = (slots.day_or_month, slots.day_or_month[::-1])
    firsts = (next(_dated(day, month, slots.year, today), None) for day, month in orders)
    fitting = {each for each in firsts if each and each.weekday() in slots.weekdays}
    if len(fitting) != 1:
        return slots
    (found,) = fitting
    return replace(slots, day=found.day, month=found.month, day_or_month=None)


def changed_day(was: date, change: Slots, today: date) -> date | None:
    """What a change leaves out of a date stays as it was. None if it stands by itself."""
    day, month = day_and_month(change)
    if change.filled().keys() & _STAND_ALONE:
        return None
    if not (day or month or change.year):
        if change.weekdays:
            _check_weekday(was, change.weekdays[0], today)
        return None
    day = day or was.day
    kept = next(_dated(day, month or was.month, change.year or was.year, today), None)
    if kept is None and not month:
        raise UnclearError("There is no such date. Which day do you mean?")
    if change.year:
        return kept
    since = max(today, was - timedelta(days=366))
    near = min(_dated(day, month, None, since), key=lambda each: abs(each - was), default=None)
    if kept is None or kept < today:
        return near
    # From 30 June, "the 1st" is as likely to be the next day as a month before.
    if near and _MUCH_NEARER * abs(near - was) < abs(kept - was):
        raise which_of(kept, near)
    return kept


def _counted(slots: Slots, today: date) -> date:
    """ "Friday in two weeks" is the Friday of the week that is two weeks on."""
    ahead = slots.ahead or {"days": slots.from_today or 0}
    if length(ahead) > FURTHEST:
        raise UnclearError(TOO_FAR)
    day = today + relativedelta(months=int(ahead.get("months", 0)), days=int(ahead.get("days", 0)))
    if slots.weekdays and slots.ahead and ahead.keys() == {"days"} and not ahead["days"] % 7:
        return day + timedelta(days=slots.weekdays[0] - day.weekday())
    return day


def _by_the_calendar(slots: Slots, day: int | None, month: int | None, today: date) -> list[date]:
    year = slots.year if slots.years_on is None else today.year + slots.years_on
    if slots.months_on is not None:
        if month or year:
            return []
        later = today + relativedelta(months=slots.months_on)
        month, year = later.month, later.year
    if day is not None:
        return list(_dated(day, month, year, today))
    years = [year] if year else [today.year, today.year + 1]
    if slots.holiday:
        days = [MOVABLE[slots.holiday](each) for each in years]
    else:
        assert slots.nth
        assert slots.weekdays
        nth = relativedelta(
            day=31 if slots.nth < 0 else 1,
            weekday=(MO, TU, WE, TH, FR, SA, SU)[slots.weekdays[0]](slots.nth),
        )
        days = [date(y, m, 1) + nth for y in years for m in ([month] if month else range(1, 13))]
    return [each for each in days if year or each >= today]


def _weekend(slots: Slots, today: date) -> list[date]:
    saturday = today + timedelta(days=5 - today.weekday())
    if slots.which == "next weekend":
        if saturday > today:
            raise which_of(saturday, saturday + timedelta(days=7))
        saturday += timedelta(days=7)
    days = (saturday, saturday + timedelta(days=1))
    return [day for day in days if day.weekday() in (slots.weekdays or (5, 6))]


def _check_weekday(was: date, weekday: int, today: date) -> None:
    """For a far date, a weekday may be that week's or the coming one."""
    coming, that_week = _named(weekday, None, today)[0], was + timedelta(weekday - was.weekday())
    if (was - today).days >= 7 and coming != that_week:
        raise which_of(coming, that_week)


def which_of(one: date, other: date) -> UnclearError:
    days = (_spelled(day) + f" {day.year}" * (one.year != other.year) for day in (one, other))
    return UnclearError(f"Do you mean {' or '.join(days)}?")


def _dated(day: int, month: int | None, year: int | None, today: date) -> Iterator[date]:
    for each_year in [year] if year else range(today.year, today.year + 9):
        for each_month in range(1, 13):
            length = monthrange(each_year, each_month)[1]
            number = length if day == LAST_DAY else day
            if month in (None, each_month) and 1 <= number <= length:
                found = date(each_year, each_month, number)
                if year or found >= today:
                    yield found


def _named(weekday: int, which: str | None, today: date) -> list[date]:
    week = timedelta(days=7)
    coming = today + timedelta(days=(weekday - today.weekday()) % 7)
    if which in ("this week", "next week"):
        return [today + week * (which == "next week") + timedelta(days=weekday - today.weekday())]
    if which and coming == today + timedelta(days=1):
        raise UnclearError(f"Do you mean tomorrow, or {_spelled(coming + week)}?")
    if which and weekday > today.weekday() and coming - today <= _TOO_NEAR_TO_BE_NEXT:
        raise which_of(coming, coming + week)
    return [coming + week] if which and coming == today else [coming, coming + week]


def _spelled(day: date) -> str:
    return f"{day.day} {day:%B}"


def _name(weekday: int) -> str:
    return WEEKDAYS[weekday].title()
