"""The one place where unexpected errors are caught, counted and shown."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from orrin.clock import DAY, Clock
from orrin.errors import StoreError
from orrin.store import Migration, Store
from orrin.text.display import printable, shorten
from orrin.text.secrets import mask_secrets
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

    @contextmanager
    def boundary(self, place: str) -> Iterator[None]:
        """Skip the rest of the block if it raises, and count that.

        A failing store is not contained: the caller's transaction is lost with it.
        """
        try:
            yield
        except StoreError:
            raise
        except Exception as error:  # noqa: BLE001
            self.record(place, describe(error))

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

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM faults WHERE time < ?", now - KEPT_FOR)
