"""Which notices each channel has yet to deliver.

A channel keeps its place in the notices, so a notice is in the outbox from the commit that
raises it. Delivery is at least once: after a crash between sending and recording, nobody knows
whether it arrived. Each attempt is therefore recorded first, so that a repeat can say it is one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from orrin.base.clock import HOUR
from orrin.base.errors import NotFoundError
from orrin.base.store import Migration, Store
from orrin.base.worker import Wake
from orrin.core.effects.notices import Notices
from orrin.delivery.errors import DeliveryError, RateLimitError
from orrin.delivery.quiet_hours import QuietHours
from orrin.values.reports import Notice

MIGRATIONS = (
    Migration(
        "effects.outbox",
        """CREATE TABLE channels (
            name TEXT PRIMARY KEY,
            is_on INTEGER NOT NULL DEFAULT 1,
            place INTEGER NOT NULL,
            failures INTEGER NOT NULL DEFAULT 0,
            retry_at REAL NOT NULL DEFAULT 0,
            trouble TEXT NOT NULL DEFAULT ''
        );
        INSERT INTO channels (name, place) VALUES ('terminal', 0);
        CREATE TABLE sent_early (
            channel TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
            notice INTEGER NOT NULL,
            PRIMARY KEY (channel, notice)
        );
        CREATE TABLE quiet_hours (span TEXT NOT NULL);
        INSERT INTO quiet_hours VALUES ('')""",
    ),
    Migration(
        "effects.attempts",
        """CREATE TABLE open_attempts (
            channel TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
            notice INTEGER NOT NULL,
            count INTEGER NOT NULL,
            PRIMARY KEY (channel, notice)
        )""",
    ),
)

TERMINAL = "terminal"
FIRST_RETRY = 5.0
LONGEST_RETRY = HOUR / 4


@dataclass(frozen=True, slots=True)
class Route:
    name: str
    failures: int
    retry_at: float
    trouble: str


class Outbox:
    def __init__(self, store: Store, notices: Notices, wake: Wake) -> None:
        self._store = store
        self._notices = notices
        self._wake = wake

    def open(self, name: str) -> None:
        """It gets the notices raised from now on."""
        self._open(name, replace=True)

    def offer(self, name: str) -> None:
        """Open a built-in channel, unless the user has removed it."""
        self._open(name, replace=False)

    def close(self, name: str) -> None:
        """The row stays, so that the desktop is not offered again."""
        off = "UPDATE channels SET is_on = 0 WHERE name = ? AND name != ? AND is_on RETURNING name"
        if not self._store.write(off, name, TERMINAL):
            raise NotFoundError(f"there is no channel called {name}")

    def retry_now(self, name: str) -> None:
        self._store.write("UPDATE channels SET retry_at = 0 WHERE name = ? AND retry_at", name)
        self._wake()

    def routes(self) -> list[Route]:
        """The sender's channels."""
        rows = self._store.rows(
            "SELECT name, failures, retry_at, trouble FROM channels WHERE is_on AND name != ?",
            TERMINAL,
        )
        return [Route(*row) for row in rows]

    def waiting(self, name: str) -> list[Notice]:
        with self._store.transaction():
            place = self._store.value("SELECT place FROM channels WHERE name = ? AND is_on", name)
            sent = {
                n
                for (n,) in self._store.rows(
                    "SELECT notice FROM sent_early WHERE channel = ?", name
                )
            }
            notices = [] if place is None else self._notices.all(after=place)
        return [notice for notice in notices if notice.id not in sent]

    def attempt(self, name: str, notices: Sequence[Notice]) -> bool:
        """Call it before sending. Says whether an earlier attempt at one of them has no outcome."""
        upsert = """INSERT INTO open_attempts VALUES (?, ?, 1)
        ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"""
        with self._store.transaction():
            return bool(max(self._store.write(upsert, name, notice.id) for notice in notices) > 1)

    def delivered(self, name: str, notices: Sequence[Notice], trouble: str = "") -> None:
        """Or with `trouble`, given up. They need not be the oldest: what is urgent goes ahead."""
        with self._store.transaction():
            self._store.write_many(
                "INSERT OR IGNORE INTO sent_early VALUES (?, ?)", [(name, n.id) for n in notices]
            )
            left = self.waiting(name)
            place = left[0].id - 1 if left else self._notices.last_id()
            for table in ("sent_early", "open_attempts"):
                self._store.write(
                    f"DELETE FROM {table} WHERE channel = ? AND notice <= ?", name, place
                )
            self._store.write(
                """UPDATE channels SET place = ?, failures = 0, retry_at = 0, trouble = ?
                WHERE name = ?""",
                *(place, trouble, name),
            )

    def failed(
        self, route: Route, notices: Sequence[Notice], error: DeliveryError, now: float
    ) -> None:
        backoff = FIRST_RETRY * 2 ** min(route.failures, 20)
        wait = min(error.seconds if isinstance(error, RateLimitError) else backoff, LONGEST_RETRY)
        with self._store.transaction():
            self._store.write_many(
                "UPDATE open_attempts SET count = count - 1 WHERE channel = ? AND notice = ?",
                [(route.name, notice.id) for notice in notices],
            )
            self._store.write(
                """UPDATE channels SET failures = failures + 1, retry_at = ?, trouble = ?
                WHERE name = ?""",
                *(now + wait, str(error), route.name),
            )

    def quiet_hours(self) -> QuietHours | None:
        span = self._store.value("SELECT span FROM quiet_hours")
        return QuietHours.parse(span) if span else None

    def set_quiet_hours(self, span: str) -> None:
        stored = "" if span.strip().lower() in ("", "off") else str(QuietHours.parse(span))
        self._store.write("UPDATE quiet_hours SET span = ?", stored)
        self._wake()

    def _open(self, name: str, *, replace: bool) -> None:
        conflict = "REPLACE" if replace else "IGNORE"
        self._store.write(
            f"INSERT OR {conflict} INTO channels (name, place) VALUES (?, ?)",
            *(name, self._notices.last_id()),
        )
        self._wake()
