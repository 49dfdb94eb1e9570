"""Replies, each stored under the id of the message it answers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.clock import DAY
from orrin.store import Migration, Store
from orrin.text.forgotten import Forgotten

MIGRATIONS = (
    Migration(
        "effects.replies",
        """CREATE TABLE replies (
            message INTEGER PRIMARY KEY,
            time REAL NOT NULL,
            text TEXT NOT NULL,
            decision INTEGER NOT NULL,
            sources TEXT NOT NULL
        )""",
    ),
)

KEPT_FOR = 30 * DAY


@dataclass(frozen=True, slots=True)
class StoredReply:
    text: str
    decision: int
    sources: Sequence[int] = ()


class Replies:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, message: int, reply: StoredReply, now: float) -> None:
        self._store.write(
            "INSERT INTO replies VALUES (?, ?, ?, ?, ?)",
            *(message, now, reply.text, reply.decision, json.dumps(list(reply.sources))),
        )

    def to(self, message: int) -> StoredReply | None:
        return next(iter(self._select("WHERE message = ?", message)), None)

    def latest(self, limit: int) -> list[StoredReply]:
        """Newest first."""
        return self._select("ORDER BY message DESC LIMIT ?", limit)

    def forget(self, forgotten: Forgotten) -> None:
        self._store.rewrite("replies", "text", forgotten.scrub)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM replies WHERE time < ?", now - KEPT_FOR)

    def _select(self, clause: str, *parameters: object) -> list[StoredReply]:
        rows = self._store.rows(
            f"SELECT text, decision, sources FROM replies {clause}", *parameters
        )
        return [StoredReply(text, id_, json.loads(sources)) for text, id_, sources in rows]
