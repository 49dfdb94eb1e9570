"""What a time phrase says, before it is settled which moments that means."""

from dataclasses import dataclass, fields, replace
from typing import Any

NTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
LAST_DAY = -1

_NEAR_HOURS = 4
_COMPLETE_A_SERIES = {"weekdays", "day", "month", "day_or_month", "times", "part"}
ENDS = frozenset({"until", "lasts", "count"})
_NO_DAY = ENDS | {"times", "part", "every", "shift", "days_off", "zone", "per_day"}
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
    """`next`, `this week`, `next week`, `this weekend` or `next weekend`."""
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
    months_on: int | None = None
    """0 for this month, 1 for the next."""
    years_on: int | None = None
    holiday: str | None = None
    """One whose date moves from year to year."""
    zone: str | None = None
    per_day: int | None = None
    until: "Slots | None" = None
    lasts: dict[str, float] | None = None
    count: int | None = None
    """These three end a series."""

    def filled(self) -> dict[str, Any]:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: value for name, value in values if value is not None}

    @property
    def names_a_day(self) -> bool:
        return bool(self.filled().keys() - _NO_DAY)

    def amended_by(self, other: "Slots") -> "Slots":
        """What the amendment says of the day, or of the time of day, replaces what was said."""
        changes_day = other.names_a_day or other.every is not None
        exact = "seconds" in (other.ahead or other.every or {})
        when = Slots() if exact else self
        day = Slots() if changes_day else replace(self, times=None, part=None)
        if self.every and changes_day and other.filled().keys() <= _COMPLETE_A_SERIES:
            day = Slots(every=self.every)
        elif other.which in ("this week", "next week") and len(self.weekdays or ()) == 1:
            day = Slots(weekdays=self.weekdays)
        times, part = when.times, when.part
        if other.times:
            times = tuple(new.settled_by(times[0]) if times else new for new in other.times)
            times = other.times if other.part else times
            part = None if any(new.is_exact for new in times) else part
        elif other.part and not all(old.fits(other.part) for old in times or ()):
            times = None
        kept = replace(day, part=part, shift=when.shift, zone=when.zone)
        if kept.every or other.every:
            ends = Slots() if ENDS & other.filled().keys() else self
            kept = replace(kept, until=ends.until, lasts=ends.lasts, count=ends.count)
        return replace(replace(kept, **other.filled()), times=times)
