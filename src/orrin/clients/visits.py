"""When each connected program last asked for the news."""

from orrin.base.clock import DAY
from orrin.base.store import Migration, Store

MIGRATIONS = (
    Migration("memory.visits", "CREATE TABLE visits (origin TEXT PRIMARY KEY, time REAL NOT NULL)"),
)

KEPT_FOR = 400 * DAY


class Visits:
    def __init__(self, store: Store) -> None:
        self._store = store

    def last(self, origin: str) -> float | None:
        time: float | None = self._store.value("SELECT time FROM visits WHERE origin = ?", origin)
        return time

    def note(self, origin: str, time: float) -> None:
        self._store.write("INSERT OR REPLACE INTO visits VALUES (?, ?)", origin, time)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM visits WHERE time < ?", now - KEPT_FOR)
