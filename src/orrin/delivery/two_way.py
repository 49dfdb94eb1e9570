"""What is kept of each two-way channel, apart from its address."""

import secrets
from dataclasses import dataclass

from orrin.base.clock import HOUR
from orrin.base.store import Migration, Store
from orrin.base.text.hashing import digest

MIGRATIONS = (
    Migration(
        "delivery.two_way",
        """CREATE TABLE two_way_channels (
            name TEXT PRIMARY KEY REFERENCES channels ON DELETE CASCADE,
            cursor TEXT NOT NULL,
            approves_remedies INTEGER NOT NULL DEFAULT 0,
            pairing_digest BLOB,
            pairing_due REAL
        );
        CREATE TABLE notice_references (
            channel TEXT NOT NULL REFERENCES two_way_channels ON DELETE CASCADE,
            notice INTEGER NOT NULL REFERENCES notices ON DELETE CASCADE,
            reference TEXT NOT NULL,
            PRIMARY KEY (notice, channel)
        )""",
    ),
)

PAIR_WITHIN = HOUR


@dataclass(frozen=True)
class TwoWayChannels:
    store: Store

    def add(self, name: str, cursor: str) -> None:
        """One that is there already keeps its place."""
        insert = "INSERT OR IGNORE INTO two_way_channels (name, cursor) VALUES (?, ?)"
        self.store.write(insert, name, cursor)

    def remove(self, name: str) -> None:
        self.store.write("DELETE FROM two_way_channels WHERE name = ?", name)

    def names(self) -> list[str]:
        return [name for (name,) in self.store.rows("SELECT name FROM two_way_channels")]

    def cursor(self, name: str) -> str:
        return str(self.store.value("SELECT cursor FROM two_way_channels WHERE name = ?", name))

    def move(self, name: str, cursor: str) -> None:
        self.store.write("UPDATE two_way_channels SET cursor = ? WHERE name = ?", cursor, name)

    def approves_remedies(self, name: str) -> bool:
        select = "SELECT approves_remedies FROM two_way_channels WHERE name = ?"
        return bool(self.store.value(select, name))

    def allow_remedies(self, name: str, *, allowed: bool) -> None:
        update = "UPDATE two_way_channels SET approves_remedies = ? WHERE name = ?"
        self.store.write(update, allowed, name)

    def new_pairing_code(self, name: str, now: float) -> str:
        code = secrets.token_hex(8)
        self.store.write(
            "UPDATE two_way_channels SET pairing_digest = ?, pairing_due = ? WHERE name = ?",
            *(digest(code, 16), now + PAIR_WITHIN, name),
        )
        return code

    def spend_pairing_code(self, name: str, text: str, sent: float) -> bool:
        spend = """UPDATE two_way_channels SET pairing_digest = NULL
        WHERE name = ? AND pairing_digest = ? AND pairing_due >= ? RETURNING 1"""
        return bool(self.store.write(spend, name, digest(text.strip().lower(), 16), sent))

    def reference(self, name: str, notice: int) -> str:
        """How the channel's service knows a notice, if it was sent there."""
        select = "SELECT reference FROM notice_references WHERE notice = ? AND channel = ?"
        return self.store.value(select, notice, name) or ""

    def keep_reference(self, name: str, notice: int, reference: str) -> None:
        self.store.write(
            """INSERT OR REPLACE INTO notice_references SELECT name, id, ?
            FROM two_way_channels, notices WHERE name = ? AND id = ?""",
            *(reference, name, notice),
        )
