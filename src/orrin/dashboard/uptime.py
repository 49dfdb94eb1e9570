"""How each check has stood: its latest tries, and a month by the hour. Writes are lazy."""

from orrin.base.clock import DAY, HOUR, Clock
from orrin.base.store import Migration, Store
from orrin.checks.model import Check, Result
from orrin.dashboard.types import Period, Try

MIGRATIONS = (
    Migration(
        "dashboard.uptime",
        """CREATE TABLE check_tries (
            check_id INTEGER NOT NULL REFERENCES checks ON DELETE CASCADE,
            time REAL NOT NULL,
            is_up INTEGER NOT NULL,
            seconds REAL,
            PRIMARY KEY (check_id, time)
        ) WITHOUT ROWID;
        CREATE TABLE check_hours (
            check_id INTEGER NOT NULL REFERENCES checks ON DELETE CASCADE,
            start INTEGER NOT NULL,
            checked REAL NOT NULL,
            up REAL NOT NULL,
            replies INTEGER NOT NULL,
            seconds REAL NOT NULL,
            PRIMARY KEY (check_id, start)
        ) WITHOUT ROWID""",
    ),
)

MOST_TRIES = 240
KEPT_FOR = 30 * DAY


class Uptime:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def add(self, check: Check, result: Result, before: float | None) -> None:
        """A failing check is tried more often, so a try counts for the time since the one before.

        Time spent closed counts for nothing. Of a job with no pace, each run counts alike.
        """
        if result.is_pending and not result.fault:
            return
        now, is_up = self._clock.time(), not result.fault
        seconds = result.seconds if is_up else None
        span = max(min(now - (before or now), check.every), 1.0)
        insert = "INSERT OR REPLACE INTO check_tries VALUES (?, ?, ?, ?)"
        self._store.write(insert, check.id, now, is_up, seconds, lazy=True)
        self._store.write(
            """DELETE FROM check_tries WHERE check_id = ?1 AND time <= (
                SELECT time FROM check_tries WHERE check_id = ?1
                ORDER BY time DESC LIMIT 1 OFFSET ?2
            )""",
            *(check.id, MOST_TRIES),
            lazy=True,
        )
        self._store.write(
            """INSERT INTO check_hours VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET checked = checked + excluded.checked, up = up + excluded.up,
                replies = replies + excluded.replies, seconds = seconds + excluded.seconds""",
            *(check.id, now // HOUR * HOUR, span, span * is_up, seconds is not None, seconds or 0),
            lazy=True,
        )

    def tries(self, check: int, limit: int = MOST_TRIES) -> list[Try]:
        """The latest, oldest first."""
        rows = self._store.rows(
            """SELECT time, is_up, seconds FROM check_tries WHERE check_id = ?
            ORDER BY time DESC LIMIT ?""",
            *(check, limit),
        )
        return [Try(time, bool(is_up), seconds) for time, is_up, seconds in reversed(rows)]

    def hours(self, check: int) -> list[Period]:
        rows = self._store.rows(
            """SELECT start, up / checked, seconds / replies FROM check_hours
            WHERE check_id = ? ORDER BY start""",
            check,
        )
        return [Period(*row) for row in rows]

    def share(self, check: int, span: float = KEPT_FOR) -> float | None:
        """Of the time that was checked in the last `span` seconds, how much it was up."""
        share: float | None = self._store.value(
            "SELECT sum(up) / sum(checked) FROM check_hours WHERE check_id = ? AND start > ?",
            *(check, self._clock.time() - span),
        )
        return share

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM check_hours WHERE start < ?", now - KEPT_FOR, lazy=True)
