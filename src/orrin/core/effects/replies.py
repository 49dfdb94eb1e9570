"""Replies, each stored under the id of the message it answers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.base.clock import DAY
from orrin.base.ids import is_id
from orrin.base.store import Migration, Store
from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.memories import Memory
from orrin.values.outcomes import Credit, Done, Effect, EffectKind
from orrin.values.percepts import Duty, Urge
from orrin.values.regulation import Demand

MEMORY_USED = 0.3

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
    Migration("effects.replies_drafted_in", "ALTER TABLE replies ADD COLUMN drafted_in INTEGER"),
)

KEPT_FOR = 30 * DAY


@dataclass(frozen=True, slots=True)
class StoredReply:
    text: str
    decision: int
    sources: Sequence[int] = ()
    drafted_in: int | None = None
    """The decision that chose its words, if a later one only sent them."""


class Replies:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, message: int, reply: StoredReply, now: float) -> None:
        self._store.write(
            "INSERT INTO replies VALUES (?, ?, ?, ?, ?, ?)",
            *(message, now, reply.text, reply.decision, json.dumps(list(reply.sources))),
            reply.drafted_in,
        )

    def to(self, message: int) -> StoredReply | None:
        return next(iter(self._select("WHERE message = ?", message)), None)

    def of(self, decision: int) -> StoredReply | None:
        found = self._select("WHERE decision = ?", decision) if is_id(decision) else ()
        return next(iter(found), None)

    def latest(self, limit: int) -> list[StoredReply]:
        """Newest first."""
        return self._select("ORDER BY message DESC LIMIT ?", limit)

    def forget(self, forgotten: Forgotten) -> None:
        self._store.rewrite("replies", "text", forgotten.scrub)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM replies WHERE time < ?", now - KEPT_FOR)

    def _select(self, clause: str, *parameters: object) -> list[StoredReply]:
        rows = self._store.rows(
            f"SELECT text, decision, sources, drafted_in FROM replies {clause}", *parameters
        )
        return [
            StoredReply(text, id_, json.loads(cited), draft) for text, id_, cited, draft in rows
        ]


def reply_to(
    replies: Replies,
    message: int,
    decision: int,
    now: float,
    text: str,
    sources: Sequence[Memory],
    *,
    drafted_in: int | None = None,
) -> Done:
    """Deliver a reply, and pay the decisions that stored its sources."""
    replies.add(
        message, StoredReply(text, decision, [source.id for source in sources], drafted_in), now
    )
    effect = Effect(EffectKind.REPLY, text, tuple(source.origin for source in sources))
    credits = tuple(
        Credit(source.decision, MEMORY_USED, "what it stored was used in an answer")
        for source in sources
        if source.decision
    )
    return Done(f"replied: {shorten(text)}", (effect,), credits)


def replying(name: str) -> Spec:
    return Spec(
        name=name,
        effort=Effort.LIGHT,
        serves=Urge.ANSWER,
        discharges=Duty.REPLY,
        relieves=Demand.ATTEND,
    )


def reply(replies: Replies, moment: Moment, text: str, sources: Sequence[Memory] = ()) -> Done:
    """Reply to the message in focus."""
    return reply_to(replies, moment.percepts[0].id, moment.decision, moment.time, text, sources)
