"""The memories and their keyword index."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from orrin.clock import DAY, Clock, decay
from orrin.errors import InputError
from orrin.store import Migration, Store
from orrin.text.words import content_words
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

MIGRATIONS = (
    Migration(
        "memory.memories",
        """CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            text TEXT NOT NULL,
            origin TEXT NOT NULL,
            kind TEXT NOT NULL,
            time REAL NOT NULL,
            speaker TEXT,
            line INTEGER,
            decision INTEGER,
            thread TEXT,
            theme TEXT,
            uses INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX memories_by_origin ON memories (origin);
        CREATE INDEX observations_by_time ON memories (time) WHERE kind = 'observation';
        CREATE VIRTUAL TABLE memory_index USING fts5 (
            text, label, content = '', contentless_delete = 1, tokenize = 'porter unicode61'
        );
        CREATE TRIGGER memory_unindexed AFTER DELETE ON memories
        BEGIN DELETE FROM memory_index WHERE rowid = old.id; END""",
    ),
)

OBSERVATIONS_KEPT_FOR = 90 * DAY
_COLUMNS = "id, text, origin, kind, time, speaker, line, decision"
_MOST_QUERY_WORDS = 32


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A memory that has no id yet."""

    text: str
    origin: str
    kind: MemoryKind
    time: float
    speaker: str | None = None
    line: int | None = None
    decision: int | None = None
    thread: str | None = None
    theme: str | None = None


class Memories:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def add(self, draft: Draft) -> int:
        if not origins.is_evidence(draft.origin):
            raise InputError("Orrin's own output is not kept as a memory")
        with self._store.transaction():
            id_ = self._store.write(
                "INSERT INTO memories VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0) RETURNING id",
                *(draft.text, draft.origin, draft.kind, draft.time, draft.speaker, draft.line),
                *(draft.decision, draft.thread, draft.theme),
            )
            label = draft.speaker or origins.label(draft.origin)
            self._store.write(
                "INSERT INTO memory_index (rowid, text, label) VALUES (?, ?, ?)",
                *(id_, draft.text, label),
            )
        return int(id_)

    def search(self, query: str, limit: int) -> list[Memory]:
        """Relevance leads; recency and use only part near-equals."""
        wanted = list(dict.fromkeys(content_words(query)))[:_MOST_QUERY_WORDS]
        if not wanted:
            return []
        rows = self._store.rows(
            f"""SELECT -rank, uses, {_COLUMNS} FROM memories JOIN (
                SELECT rowid, rank FROM memory_index(?) ORDER BY rank LIMIT ?
            ) AS hit ON id = hit.rowid""",
            " OR ".join(f'"{word}"' for word in wanted),
            3 * limit,
        )
        now = self._clock.time()

        def score(row: Any) -> tuple[float, int]:
            relevance, uses, id_, _, _, _, time, *_ = row
            freshness = decay(now - time, 30 * DAY)
            return relevance * (1 + 0.1 * freshness + 0.1 * uses / (uses + 3)), id_

        return [self._memory(*row[2:]) for row in sorted(rows, key=score, reverse=True)[:limit]]

    def get(self, ids: Sequence[int]) -> list[Memory]:
        rows = self._store.rows(
            f"""SELECT {_COLUMNS} FROM (SELECT key, value FROM json_each(?))
            JOIN memories ON id = value ORDER BY key""",
            json.dumps(list(ids)),
        )
        return [self._memory(*row) for row in rows]

    def observed_between(self, start: float, end: float, limit: int) -> list[Memory]:
        """Newest first."""
        rows = self._store.rows(
            f"""SELECT {_COLUMNS} FROM memories WHERE kind = 'observation' AND time BETWEEN ? AND ?
            ORDER BY time DESC LIMIT ?""",
            *(start, end, limit),
        )
        return [self._memory(*row) for row in rows]

    def strengthen(self, memories: Iterable[Memory]) -> None:
        self._store.write_many(
            "UPDATE memories SET uses = uses + 1 WHERE id = ?", [(m.id,) for m in memories]
        )

    def drop_passages(self, origin: str) -> None:
        self._store.write("DELETE FROM memories WHERE origin = ? AND kind = 'passage'", origin)

    def consolidate(self) -> None:
        """Of the observations on one theme in one day, the last stands for all."""
        self._store.write(
            """DELETE FROM memories WHERE kind = 'observation' AND id NOT IN (
                SELECT max(id) FROM memories WHERE kind = 'observation'
                GROUP BY theme, CAST(time / 86400 AS INTEGER)
            )"""
        )

    def expire(self, now: float) -> None:
        self._store.write(
            "DELETE FROM memories WHERE kind = 'observation' AND time < ? AND NOT uses",
            now - OBSERVATIONS_KEPT_FOR,
        )

    def __len__(self) -> int:
        return int(self._store.value("SELECT count(*) FROM memories"))

    def _memory(self, *row: Any) -> Memory:
        id_, text, origin, kind, time, speaker, line, decision = row
        return Memory(
            id=id_,
            text=text,
            origin=origin,
            kind=MemoryKind(kind),
            time=self._clock.local(time),
            speaker=speaker,
            line=line,
            decision=decision,
        )
