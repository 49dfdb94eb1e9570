"""The latest values of each series, for its chart. Writes are lazy."""

from array import array
from itertools import chain

from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.dashboard.types import Point
from orrin.senses.series.monitor import MOST_RECENT, Recent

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
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, origin: str, recent: Recent) -> None:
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

    def counts(self) -> dict[str, int]:
        """How many series each origin has."""
        select = f"SELECT origin, count(*) FROM readings WHERE {_IS_FOLLOWED} GROUP BY origin"
        return dict(self._store.rows(select))

    def names(self, origin: str) -> list[str]:
        select = f"SELECT name FROM readings WHERE origin = ? AND {_IS_FOLLOWED} ORDER BY name"
        return [name for (name,) in self._store.rows(select, origin)]

    def points(self, origin: str, name: str) -> list[Point]:
        """In order of time. A table that is read anew gives its rows twice."""
        numbers = self._numbers(origin, name)
        return sorted(dict(zip(numbers[::2], numbers[1::2], strict=True)).items())

    def forget(self, forgotten: Forgotten) -> None:
        for row, origin, name in self._store.rows("SELECT rowid, origin, name FROM readings"):
            if (forgotten.scrub_path(origin), forgotten.scrub(name)) != (origin, name):
                self._store.write("DELETE FROM readings WHERE rowid = ?", row)

    def expire(self, now: float) -> None:
        self._store.write(f"DELETE FROM readings WHERE NOT {_IS_FOLLOWED}", lazy=True)

    def _numbers(self, origin: str, name: str) -> "array[float]":
        select = "SELECT points FROM readings WHERE origin = ? AND name = ?"
        return array("d", self._store.value(select, origin, name) or b"")
