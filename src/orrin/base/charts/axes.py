"""From values to places along an axis, with round ticks and their labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import count, takewhile
from math import ceil, floor, log10
from typing import NamedTuple, Self


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float, margin: float) -> Self:
        """It always has a span, even around one value or none."""
        found = list(values) or [0.0]
        low, high = min(found), max(found)
        is_flat = high - low <= max(abs(high) * 1e-12, 1e-300)
        room = max(abs(high) * 1e-9, 1.0) if is_flat else (high - low) * margin
        return cls(low - room, high + room, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


_DAY = 86400
_MONTH = 2_629_800
_TIME_STEPS = (
    *(1, 2, 5, 10, 15, 30),
    *(minutes * 60 for minutes in (1, 2, 5, 10, 15, 30)),
    *(hours * 3600 for hours in (1, 2, 3, 6, 12)),
    *(days * _DAY for days in (1, 2, 4, 7, 14)),
    *(months * _MONTH for months in (1, 2, 3, 6)),
    *(years * 12 * _MONTH for years in (1, 2, 5, 10, 20, 50, 100, 1000, 10_000)),
)


class Tick(NamedTuple):
    value: float
    label: str


def number_ticks(low: float, high: float, most: int) -> list[Tick]:
    """Multiples of 1, 2 or 5 times a power of ten.

    >>> [tick.label for tick in number_ticks(0.07, 0.33, 6)]
    ['0.10', '0.15', '0.20', '0.25', '0.30']
    """
    least = (high - low) / most
    step = next(s for m in (1, 2, 5, 10, 20) if (s := m * 10.0 ** floor(log10(least))) >= least)
    values = [n * step for n in range(ceil(low / step), floor(high / step) + 1)]
    places, size = floor(log10(step) + 1e-9), max(abs(low), abs(high))
    if size < 1e9 and places > -7:
        return [Tick(value, f"{value:,.{max(-places, 0)}f}") for value in values]
    digits = max(floor(log10(size)) - places, 0)
    return [Tick(value, f"{value:.{digits}e}" if value else "0") for value in values]


def time_ticks(low: float, high: float, most: int, zone: tzinfo) -> list[Tick]:
    """Round times by the clock and calendar of `zone`. The first is labelled in full."""
    step = next(step for step in _TIME_STEPS if (high - low) / step <= most)
    moments = _round_moments(datetime.fromtimestamp(low, zone), step)
    ticks: list[Tick] = []
    last = None
    for moment in takewhile(lambda each: each.timestamp() <= high, moments):
        is_real = datetime.fromtimestamp(moment.timestamp(), zone) == moment  # not a skipped hour
        if is_real and moment.timestamp() >= low:
            ticks.append(Tick(moment.timestamp(), _time_label(moment, last, step)))
            last = moment
    return ticks


def _round_moments(start: datetime, step: int) -> Iterator[datetime]:
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    if step < _MONTH:
        first = (start - midnight) // timedelta(seconds=step)
        return (midnight + timedelta(seconds=n * step) for n in count(first))
    months = step // _MONTH
    first = max((start.year * 12 + start.month - 1) // months * months, 12)
    indexes = range(first, 10_000 * 12, months)
    return (midnight.replace(year=n // 12, month=n % 12 + 1, day=1) for n in indexes)


def _time_label(moment: datetime, last: datetime | None, step: int) -> str:
    year = f" {moment.year}" if last is None or last.year != moment.year else ""
    day = f"{moment.day} {moment:%b}{year}"
    if step >= _MONTH:
        return str(moment.year) if step >= 12 * _MONTH else f"{moment:%b}{year}"
    if step >= _DAY:
        return day
    clock = f"{moment:%H:%M}" if step >= 60 else f"{moment:%H:%M:%S}"
    return clock if last and last.date() == moment.date() else f"{day} {clock}"
