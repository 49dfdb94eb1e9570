"""The one place where unexpected errors are caught, counted and shown."""

import logging
from dataclasses import dataclass
from typing import Self

from orrin.base.clock import DAY, Clock
from orrin.base.errors import StoreError
from orrin.base.store import Migration, Store
from orrin.base.text.display import printable, shorten
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import mask_secrets
from orrin.values.reports import Fault

MIGRATIONS = (
    Migration(
        "faults.faults",
        """CREATE TABLE faults (
            place TEXT PRIMARY KEY, count INTEGER NOT NULL, error TEXT NOT NULL, time REAL NOT NULL
        )""",
    ),
)
KEPT_FOR = 30 * DAY

_log = logging.getLogger("orrin")


def describe(error: BaseException) -> str:
    return printable(shorten(mask_secrets(f"{type(error).__name__}: {error}")))


class Faults:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def boundary(self, place: str) -> "Boundary":
        """Skip the rest of a `with` block if it raises, and count that."""
        return Boundary(self, place)

    def record(self, place: str, error: str) -> bool:
        """Count a fault, and say whether it is the first in that place."""
        count = self._store.write(
            """INSERT INTO faults VALUES (?, 1, ?, ?) ON CONFLICT DO UPDATE
            SET count = count + 1, error = excluded.error, time = excluded.time RETURNING count""",
            place,
            error,
            self._clock.time(),
            lazy=True,
        )
        if count == 1:
            _log.error("fault in %s: %s", place, error)
        return bool(count == 1)

    def all(self) -> list[Fault]:
        rows = self._store.rows("SELECT place, count, error, time FROM faults ORDER BY time")
        return [Fault(place, n, error, self._clock.local(time)) for place, n, error, time in rows]

    def forget(self, forgotten: Forgotten) -> None:
        self._store.rewrite("faults", "error", forgotten.scrub)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM faults WHERE time < ?", now - KEPT_FOR)


@dataclass(slots=True)
class Boundary:
    faults: Faults
    place: str
    error: str = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        # A failing store is not contained: the caller's transaction is lost with it.
        if not isinstance(error, Exception) or isinstance(error, StoreError):
            return False
        self.error = describe(error)
        self.faults.record(self.place, self.error)
        return True
