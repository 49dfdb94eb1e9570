"""A day of signals, demands and host loads, each beside its learned band."""

from collections.abc import Mapping
from math import isnan, nan

import numpy as np

from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.values.insight import Chart, Gauge
from orrin.values.regulation import Demand, Signal

MIGRATIONS = (
    Migration(
        "regulation.vitals", "CREATE TABLE vitals (tick INTEGER PRIMARY KEY, sample BLOB NOT NULL)"
    ),
)

KEPT_FOR = DAY
TICK = 5
"""Seconds. There is at most one sample in each."""

MOST_POINTS = 240
LOADS = ("cpu", "memory", "swap")

Mark = tuple[float, float, float]
"""A level, and the low and high edges of its band; NaN for what is not known."""

_GROUPS = {"signal": tuple(Signal), "demand": tuple(Demand), "host": LOADS}
_GAUGES = [(group, str(name)) for group, names in _GROUPS.items() for name in names]
_UNKNOWN = (nan, nan, nan)


class Vitals:
    """A sample is a few dozen half-precision numbers, so that an idle day writes little."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, time: float, marks: Mapping[str, Mark]) -> None:
        sample = np.array([marks.get(name, _UNKNOWN) for _, name in _GAUGES], np.float16)
        self._store.write(
            "INSERT OR REPLACE INTO vitals VALUES (?, ?)",
            *(int(time // TICK), sample.tobytes()),
            lazy=True,
        )

    def chart(self, start: float, end: float) -> Chart:
        """A point is the highest of the samples that it stands for, so no spike is lost."""
        rows = self._store.rows(
            "SELECT tick, sample FROM vitals WHERE tick BETWEEN ? AND ? ORDER BY tick",
            *(int(start // TICK), int(end // TICK)),
        )
        if not rows:
            return Chart(start, end, [], [])
        times = np.array([tick * TICK for tick, _ in rows], float)
        samples = np.frombuffer(b"".join(sample for _, sample in rows), np.float16)
        step = max((end - times[0]) / MOST_POINTS, TICK)
        _, firsts = np.unique(times // step, return_index=True)
        marks = samples.astype(np.float32).reshape(len(rows), -1, 3)
        points = np.fmax.reduceat(marks, firsts).astype(float).clip(0, 1).round(3)
        latest = _known(marks[-1, :, 0].astype(float).clip(0, 1).round(3).tolist())
        gauges = [
            Gauge(
                group=group,
                name=name,
                values=_known(v),
                low=_known(low),
                high=_known(high),
                latest=last,
            )
            for (group, name), (v, low, high), last in zip(
                _GAUGES, points.transpose(1, 2, 0).tolist(), latest, strict=True
            )
        ]
        return Chart(float(times[0]), end, times[firsts].tolist(), gauges)

    def expire(self, now: float) -> None:
        self._store.write(
            "DELETE FROM vitals WHERE tick NOT BETWEEN ? AND ?",
            *((now - KEPT_FOR) // TICK, now // TICK),
        )


def _known(levels: list[float]) -> list[float | None]:
    return [None if isnan(level) else level for level in levels]
