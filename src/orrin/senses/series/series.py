"""All that is known about one series, and where it is kept."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.senses.series.forecasts import Forecasts, Miss
from orrin.senses.series.incidents import Incidents

MIGRATIONS = (
    Migration(
        "world.series",
        """CREATE TABLE series (
            origin TEXT NOT NULL,
            name TEXT NOT NULL,
            saved REAL NOT NULL,
            state TEXT NOT NULL,
            PRIMARY KEY (origin, name)
        )""",
    ),
    Migration(
        "senses.series_windows",
        """UPDATE series SET state = replace(
            replace(state, '"spell_began":', '"window_began":'), '"spell_count":', '"window_count":'
        )""",
    ),
)

KEPT_FOR = 400 * DAY
"""After its last value."""


@dataclass(slots=True)
class Series:
    """
    >>> series = Series()
    >>> [miss for row in range(99) if (miss := series.see(10 + row % 2, time=60.0 * row))]
    []
    >>> series.see(30, time=6000.0).way.value
    'jump'
    """

    forecasts: Forecasts = field(default_factory=Forecasts)
    incidents: Incidents = field(default_factory=Incidents)
    time: float | None = None
    interval: float = 0.0
    """Between its last two values."""

    def see(self, value: float, time: float, crowd: int = 1) -> Miss | None:
        """Learn a value, and say how it missed the forecast if that begins an incident.

        `time` is in seconds and reads as the user's clock does, since that is what rhythms follow.
        """
        if self.time is not None and time > self.time:
            self.interval = time - self.time
        self.time = time
        return self.incidents.judge(self.forecasts.see(value, time, crowd), time)


class SeriesRepository:
    """Writes are lazy. A source saves its series together with its own place in its input."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def load(self, origin: str) -> dict[str, Series]:
        rows = self._store.rows("SELECT name, state FROM series WHERE origin = ?", origin)
        return {name: codec.load(Series, state) for name, state in rows}

    def save(self, origin: str, series: Iterable[tuple[str, Series]], now: float) -> None:
        self._store.write_many(
            "INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?)",
            [(origin, name, now, codec.dump(each)) for name, each in series],
            lazy=True,
        )

    def move(self, origin: str, to: str) -> None:
        self._store.write("UPDATE OR REPLACE series SET origin = ? WHERE origin = ?", to, origin)

    def drop(self, origin: str) -> None:
        self._store.write("DELETE FROM series WHERE origin = ?", origin)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM series WHERE saved < ?", now - KEPT_FOR)
