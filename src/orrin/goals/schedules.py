"""When something is due. Each schedule's description reads back as the same schedule."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from operator import not_
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from cronsim import CronSim
from pydantic import Field

_IF_SET = Field(exclude_if=not_)
"""The default is not written, since a stored aim may never change."""


@dataclass(frozen=True, slots=True)
class Once:
    at: float
    kind: Literal["once"] = "once"

    def next_after(self, time: float, zone: tzinfo) -> float | None:
        return self.at if self.at > time else None

    def describe(self, zone: tzinfo) -> str:
        return describe_time(self.at, zone)


@dataclass(frozen=True, slots=True)
class Calendar:
    """Follows the wall clock. A time that a clock change skips or repeats comes once that day."""

    cron: tuple[str, ...]
    words: str
    kind: Literal["calendar"] = "calendar"
    until: Annotated[float | None, _IF_SET] = None
    zone: Annotated[str, _IF_SET] = ""
    """That of its wall clock, if it is not the user's."""

    def next_after(self, time: float, zone: tzinfo) -> float | None:
        start = datetime.fromtimestamp(time, ZoneInfo(self.zone) if self.zone else zone)
        # In a repeated hour, cronsim offers that hour's first pass even when it is over.
        at = min(
            next(at for moment in CronSim(line, start) if (at := moment.timestamp()) > time)
            for line in self.cron
        )
        return _unless_past(at, self.until)

    def describe(self, zone: tzinfo) -> str:
        return self.words + f" {self.zone} time" * bool(self.zone) + _ending(self.until, zone)


@dataclass(frozen=True, slots=True)
class Interval:
    """Days keep the time on the wall clock; seconds are elapsed time."""

    first: float
    days: int = 0
    seconds: int = 0
    kind: Literal["interval"] = "interval"
    until: Annotated[float | None, _IF_SET] = None

    def next_after(self, time: float, zone: tzinfo) -> float | None:
        return _unless_past(self._next_after(time, zone), self.until)

    def describe(self, zone: tzinfo) -> str:
        return self._pace(zone) + _ending(self.until, zone)

    def _next_after(self, time: float, zone: tzinfo) -> float:
        if time < self.first:
            return self.first
        if self.seconds:
            return self.first + ((time - self.first) // self.seconds + 1) * self.seconds
        first = datetime.fromtimestamp(self.first, zone)
        past = int((time - self.first) // (self.days * 86400))
        later = ((first + timedelta(days=self.days * n)).timestamp() for n in range(past, past + 3))
        return next(at for at in later if at > time)

    def _pace(self, zone: tzinfo) -> str:
        if self.days:
            days = "day" if self.days == 1 else f"{self.days} days"
            return f"every {days} from {describe_time(self.first, zone)}"
        hours, rest = divmod(self.seconds, 3600)
        number, unit = (self.seconds // 60, "minute") if rest else (hours, "hour")
        return f"every {unit}" if number == 1 else f"every {number} {unit}s"


Schedule = Once | Calendar | Interval


def describe_time(time: float, zone: tzinfo) -> str:
    moment = datetime.fromtimestamp(time, zone)
    return f"{moment:%A} {moment.day} {moment:%B %Y at %H:%M}"


def _unless_past(time: float, until: float | None) -> float | None:
    return time if until is None or time <= until + 0.001 else None


def _ending(until: float | None, zone: tzinfo) -> str:
    return f" until {describe_time(until, zone)}".removesuffix(" at 23:59") if until else ""


def on_the_wall(time: float, zone: tzinfo) -> str:
    """What the wall clock shows, which names an occasion even after a change of zone."""
    return f"{datetime.fromtimestamp(time, zone):%Y-%m-%dT%H:%M:%S}"


def off_the_wall(shown: str, zone: tzinfo) -> float:
    return datetime.fromisoformat(shown).replace(tzinfo=zone).timestamp()
