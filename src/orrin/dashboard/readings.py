"""The latest values of each series, for its chart. Writes are lazy."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.dashboard.types import SeriesChart
from orrin.senses.series.monitor import MOST_RECENT, Recent
from orrin.senses.series.wiring import SeriesFeature

MIGRATIONS = (
    Migration(
        "dashboard.readings",
        """CREATE TABLE readings (
            origin TEXT NOT NULL,
            name TEXT NOT NULL,
            points BLOB NOT NULL,
            PRIMARY KEY (origin, name)
        )""",
    ),
)

_IS_FOLLOWED = "(origin, name) IN (SELECT origin, name FROM series)"
"""A series goes with its source, and its values go with it."""


class Readings:
    def __init__(self, store: Store, series: SeriesFeature) -> None:
        self._store = store
        self._series = series
        series.listeners.append(self._save)

    def _save(self, origin: str, recent: Recent) -> None:
        rows = []
        for name, new in recent.items():
            numbers = self._numbers(origin, name)
            numbers.extend(chain.from_iterable(new))
            rows.append((origin, name, numbers[-2 * MOST_RECENT :].tobytes()))
        self._store.write_many(
            """INSERT INTO readings VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET points = excluded.points""",
            rows,
            lazy=True,
        )

    def names(self) -> dict[str, set[str]]:
        """Of the series, by origin."""
        found = defaultdict(set)
        for origin, name in self._store.rows(
            f"SELECT origin, name FROM readings WHERE {_IS_FOLLOWED}"
        ):
            found[origin].add(name)
        for monitor in self._series.monitors():
            for origin, recent in monitor.unsaved().items():
                found[origin].update(recent)
        return found

    def charts(self, origin: str, names: Iterable[str]) -> Iterator[SeriesChart]:
        """What is saved, and then what the origin's worker has seen since."""
        live = ((each, each.unsaved().get(origin)) for each in self._series.monitors())
        monitor, recent = next((each for each in live if each[1]), (self._series.monitor(), None))
        for name in names:
            numbers = self._numbers(origin, name)
            numbers.extend(chain.from_iterable((recent or {}).get(name, ())))
            # A table that is read anew gives its rows twice.
            points = sorted(dict(zip(numbers[::2], numbers[1::2], strict=True)).items())[
                -MOST_RECENT:
            ]
            usual = [monitor.usual(origin, name, time) for time, _ in points]
            yield SeriesChart(name=name, points=points, usual=usual)

    def forget(self, forgotten: Forgotten) -> None:
        for row, origin, name in self._store.rows("SELECT rowid, origin, name FROM readings"):
            if (forgotten.scrub_path(origin), forgotten.scrub(name)) != (origin, name):
                self._store.write("DELETE FROM readings WHERE rowid = ?", row)

    def expire(self, now: float) -> None:
        self._store.write(f"DELETE FROM readings WHERE NOT {_IS_FOLLOWED}", lazy=True)

    def _numbers(self, origin: str, name: str) -> "array[float]":
        select = "SELECT points FROM readings WHERE origin = ? AND name = ?"
        return array("d", self._store.value(select, origin, name) or b"")
