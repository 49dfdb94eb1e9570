"""When a watched table that kept growing has stopped."""

from collections.abc import Mapping
from dataclasses import replace

from orrin.base.clock import HOUR, MINUTE, Clock
from orrin.senses.series.pulse import Pulse
from orrin.values import origins
from orrin.values.percepts import Percept

ONE_ARRIVAL = 5 * MINUTE
"""Rows this close arrive together, so a burst of edits is not taken for a habit."""

SHORTEST_SILENCE = HOUR / 2
_INTENSITY = 0.75


def grown(growth: Pulse, now: float) -> Pulse:
    """`now` is monotonic, so that time for which the machine slept is no silence."""
    if growth.beats and now - growth.last < ONE_ARRIVAL and not growth.is_told:
        return growth
    growth = replace(growth)
    growth.beat(now)
    return growth


def overdue_at(growth: Pulse) -> float:
    return growth.last + max(growth.limit, SHORTEST_SILENCE)


def stopped(tables: Mapping[str, float], clock: Clock) -> Percept:
    """From the time of each one's last row, by path. Those that stop together have one cause."""
    path = min(tables)
    origin, last_row = origins.of_file(path), tables[path]
    label = origins.label(origin)
    others = f", and so have {len(tables) - 1:,} more" if len(tables) > 1 else ""
    since = f"{clock.local(last_row):%Y-%m-%d %H:%M}"
    return Percept(
        kind="series.stopped",
        text=f"{label} has stopped growing{others}: it has no values since {since}",
        gist=label,
        origin=origin,
        theme=f"series.stopped:{origin}",
        time=clock.time(),
        intensity=_INTENSITY,
        surprise=0.5,
        entities=(path,),
    )
