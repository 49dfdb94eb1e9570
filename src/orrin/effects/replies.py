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
        for text, decision, sources in self._store.rows(
            "SELECT text, decision, sources FROM replies WHERE message = ?", message
        ):
            return StoredReply(text, decision, json.loads(sources))
        return None

    def forget(self, forgotten: Forgotten) -> None:
        self._store.rewrite("replies", "text", forgotten.scrub)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM replies WHERE time < ?", now - KEPT_FOR)
