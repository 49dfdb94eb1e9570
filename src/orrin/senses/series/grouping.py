"""Series that depart together have one cause, and make one percept."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orrin.base.clock import DAY, HOUR, MINUTE, Clock
from orrin.senses.series.detectors import RECENT
from orrin.senses.series.misses import Miss, Way
from orrin.values import origins
from orrin.values.payloads import Departed, Departures
from orrin.values.percepts import AS_GRAVE, Percept, Urge

MOST_NAMED = 3
TOGETHER = 10 * MINUTE
"""Or `RECENT` values, which is how long a small shift takes to show; at most half a day."""

SPREAD = 10
"""A cause that reaches this many times as many series as were told of is told again."""

_STRAGGLING, _TOLD, _GRAVEST = 0.3, 0.75, 0.94
_PERIODS = {"a second": 1.0, "a minute": MINUTE, "an hour": HOUR, "a day": DAY}


@dataclass(frozen=True, slots=True)
class Departure:
    origin: str
    name: str
    time: float
    interval: float
    miss: Miss

    def accompanies(self, lead: "Departure") -> bool:
        return abs(self.time - lead.time) <= min(max(TOGETHER, RECENT * lead.interval), DAY / 2)


class Grouper:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._told: Sequence[Departure] = ()

    def percepts(self, departures: Sequence[Departure]) -> list[Percept]:
        return [self._percept(group) for group in _groups(departures)]

    def _percept(self, group: Sequence[Departure]) -> Percept:
        lead = max(group, key=lambda each: each.miss.excess)
        straggling = self._is_straggling(group)
        if not straggling:
            self._told = group
        places = sorted({each.origin for each in group})
        origin = places[0] if len(places) == 1 else _common(places)
        return Percept(
            kind="series.unusual" if len(group) == 1 else "series.many",
            text=self._describe(group, origin),
            gist=lead.name if len(group) == 1 else origins.label(origin),
            origin=origin,
            theme=f"series:{origin}:{lead.name if len(group) == 1 else ''}",
            time=self._clock.time(),
            intensity=_STRAGGLING if straggling else _gravity(lead),
            surprise=1 - 0.5 / lead.miss.excess,
            entities=(origins.place(origin) or origin,),
            payload=Departures(
                tuple(Departed(each.origin, each.name) for each in _worst(group)), group[0].time
            ),
            urge=Urge.KEEP if straggling else None,
        )

    def _is_straggling(self, group: Sequence[Departure]) -> bool:
        """Whether other series nearby have only just been told of."""
        if not self._told or len(group) >= SPREAD * len(self._told):
            return False
        first, lead = group[0], self._told[0]
        again = (first.origin, first.name) == (lead.origin, lead.name)
        nearby = os.path.dirname(first.origin) == os.path.dirname(lead.origin)
        return not again and (nearby or len(self._told) > MOST_NAMED) and first.accompanies(lead)

    def _describe(self, group: Sequence[Departure], origin: str) -> str:
        time = group[0].time
        late = abs(self._clock.time() - time) > TOGETHER
        when = f" (at {self._clock.local(time):%Y-%m-%d %H:%M})" if late else ""
        if len(group) == 1:
            return self._line(group[0]) + when
        lines = [f"{len(group):,} series in {origins.label(origin)} changed together{when}:"]
        lines += map(self._line, _worst(group))
        if len(group) > MOST_NAMED:
            lines.append(f"and {len(group) - MOST_NAMED:,} more")
        return "\n".join(lines)

    def _line(self, departure: Departure) -> str:
        way, _, seen, low, high, is_rate = departure.miss
        subject = f"{departure.name} in {origins.label(departure.origin)}"
        if way is Way.BLANK:
            return f"{subject} has gone blank: it has no value in the last {seen:,.0f} rows"
        if way is Way.STOPPED:
            return f"{subject} has stopped counting, at {figure(seen)}"
        if is_rate:
            period = next((p for p in _PERIODS if _PERIODS[p] * max(seen, high) >= 10), "a day")
            seen, low, high = (_PERIODS[period] * each for each in (seen, low, high))
            subject = f"The gain {period} of {subject}"
        usual = f"about {figure(low)}"
        if figure(low) != figure(high):
            usual = f"{figure(low)} to {figure(high)}"
        if way is Way.HOUR:
            return f"{subject} is {figure(seen)}, where {usual} is usual at this time of day"
        if way is Way.WEEK:
            day = f"{self._clock.local(departure.time):%A}"
            return f"{subject} is {figure(seen)}, where {usual} is usual at this time on a {day}"
        if way is Way.JITTER:
            return f"{subject} has become erratic, around a level of {usual}"
        if way is Way.SHAPE:
            now = f"it is now {figure(seen)}, and its recent level is {usual}"
            return f"{subject} has moved in an unfamiliar way: {now}"
        if way is Way.JUMP:
            verb = "jumped" if seen > low else "dropped"
            return f"{subject} {verb} to {figure(seen)}, from a recent level of {usual}"
        verb = "risen" if seen > low else "fallen"
        return f"{subject} has {verb} to an average of {figure(seen)}, from {usual}"


def figure(value: float) -> str:
    """
    >>> [figure(value) for value in (0.012345, 42.04, 1013.26, 2_500_000.4)]
    ['0.01235', '42.04', '1,013.3', '2,500,000']
    """
    if not 1e3 <= abs(value) < 1e15:
        return f"{value:.4g}"
    return f"{value:,.1f}".removesuffix(".0") if abs(value) < 1e4 else f"{value:,.0f}"


def _worst(group: Sequence[Departure]) -> list[Departure]:
    return sorted(group, key=lambda each: -each.miss.excess)[:MOST_NAMED]


def _gravity(departure: Departure) -> float:
    """A departure ten times as far is graver, so a rating of the smaller does not mute it."""
    return min(_TOLD + AS_GRAVE * math.log10(max(departure.miss.excess, 1)), _GRAVEST)


def _groups(departures: Sequence[Departure]) -> Iterator[list[Departure]]:
    group: dict[tuple[str, str], Departure] = {}
    for departure in sorted(departures, key=lambda each: each.time):
        if group and not departure.accompanies(next(iter(group.values()))):
            yield list(group.values())
            group = {}
        group.setdefault((departure.origin, departure.name), departure)
    yield list(group.values())


def _common(places: Sequence[str]) -> str:
    """The folder that holds them all."""
    return os.path.commonpath(places).removesuffix(":") or places[0]
