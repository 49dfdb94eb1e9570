"""The replies that each channel is owed, from the commit that takes the message."""

from dataclasses import dataclass

from orrin.base.store import Migration, Store
from orrin.core.effects.replies import KEPT_FOR

MIGRATIONS = (
    Migration(
        "two_way.owed_replies",
        """CREATE TABLE owed_replies (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            channel TEXT NOT NULL REFERENCES two_way_channels ON DELETE CASCADE,
            time REAL NOT NULL,
            follows TEXT NOT NULL,
            message INTEGER,
            text TEXT NOT NULL,
            attempts INTEGER NOT NULL DEFAULT 0
        )""",
    ),
)


@dataclass(frozen=True, slots=True)
class Owed:
    id: int
    time: float
    """When the message was sent."""
    follows: str
    message: int | None
    """The percept that the loop is to answer. With none, `text` is the reply."""
    text: str
    """It quotes nothing, so there is nothing in it to forget."""


@dataclass(frozen=True)
class OwedReplies:
    store: Store

    def add(self, channel: str, sent: float, follows: str, answer: int | str) -> None:
        """`answer` is the reply, or the id of the message that the loop will reply to."""
        message, text = (None, answer) if isinstance(answer, str) else (answer, "")
        insert = "INSERT INTO owed_replies VALUES (NULL, ?, ?, ?, ?, ?, 0)"
        self.store.write(insert, channel, sent, follows, message, text)

    def to(self, channel: str) -> list[Owed]:
        select = """SELECT id, time, follows, message, text FROM owed_replies
        WHERE channel = ? ORDER BY id"""
        return [Owed(*row) for row in self.store.rows(select, channel)]

    def attempt(self, owed: Owed) -> bool:
        """Call it before sending. Says whether an earlier attempt has no outcome."""
        update = (
            "UPDATE owed_replies SET attempts = attempts + 1 WHERE id = ? RETURNING attempts > 1"
        )
        return bool(self.store.write(update, owed.id))

    def failed(self, owed: Owed) -> None:
        self.store.write("UPDATE owed_replies SET attempts = attempts - 1 WHERE id = ?", owed.id)

    def settle(self, owed: Owed) -> None:
        self.store.write("DELETE FROM owed_replies WHERE id = ?", owed.id)

    def expire(self, now: float) -> None:
        self.store.write("DELETE FROM owed_replies WHERE time < ?", now - KEPT_FOR)
