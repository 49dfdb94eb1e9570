"""Keeping, strengthening and condensing memories."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import PurePath

from orrin.base.clock import DAY, MINUTE, Clock
from orrin.base.errors import InputError
from orrin.base.store import Store
from orrin.base.text.words import query_terms
from orrin.base.worker import Wake
from orrin.memory import keywords, rows, vectors
from orrin.memory.documents.passages import unhyphenated
from orrin.memory.restatements import gist_of
from orrin.memory.rows import COLUMNS, Draft, digest_of, memory_of
from orrin.memory.search import MOST_TERMS, Search
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

__all__ = ["MIGRATIONS", "Draft", "Memories"]

MIGRATIONS = (*rows.MIGRATIONS, *keywords.MIGRATIONS, *vectors.MIGRATIONS)

OBSERVATIONS_KEPT_FOR = 90 * DAY
DAILY_DETAIL_FOR = 14 * DAY
_MOST_COMPARED = 50
_BY_THE_USER = f"kind = 'told' AND origin = '{origins.USER}' AND speaker IS NULL"


class Memories:
    def __init__(self, store: Store, clock: Clock, on_added: Wake = lambda: None) -> None:
        self._store = store
        self._clock = clock
        self._on_added = on_added
        self.keywords = keywords.Keywords(store)
        self.vectors = vectors.Vectors(store)
        self._search = Search(store, clock, self.keywords, self.vectors)

    def add(self, draft: Draft) -> int:
        """A fact told again is one memory, which grows stronger and keeps each of its dates."""
        if not origins.is_evidence(draft.origin):
            raise InputError("Orrin's own output is not kept as a memory")
        is_told = draft.kind is MemoryKind.TOLD
        may_repeat = is_told and not (draft.thread or draft.amends)
        with self._store.transaction():
            known = self._repeat(draft) if may_repeat else None
            id_ = known.id if known else self._insert(draft)
            if is_told and (draft.theme or not draft.thread):
                self._note_telling(id_, (known and known.theme) or draft.theme, draft.time)
            if draft.amends:
                self._store.write("INSERT INTO amendments VALUES (?, ?)", id_, draft.amends)
        return id_

    def _note_telling(self, id_: int, theme: str | None, time: float) -> None:
        if abs(self._clock.time() - time) < MINUTE:
            # What is told now is the latest word, even if the clock has been set back.
            update = "UPDATE tellings SET time = ?2 WHERE theme = ?1 AND time > ?2"
            self._store.write(update, theme, time)
        self._store.write("INSERT INTO tellings VALUES (NULL, ?, ?, ?)", id_, theme, time)

    def search(self, query: str, limit: int) -> list[Memory]:
        """Best first. It never loads the encoder, and goes by keywords until that is there."""
        return self._search.best(query, limit, self.vectors.encoder)

    def about_event(self, text: str, limit: int) -> list[Memory]:
        """What was written or told, by keywords alone: events may come in floods."""
        return self._search.about_event(text, limit)

    def get(self, ids: Sequence[int]) -> list[Memory]:
        return self._select(
            "json_each(?) AS wanted JOIN memories AS m ON m.id = value ORDER BY wanted.key",
            json.dumps(list(ids)),
        )

    def before(self, id_: int, kind: MemoryKind | None, limit: int) -> list[Memory]:
        """Newest first."""
        return self._select(
            "memories AS m WHERE id < ? AND kind = coalesce(?, kind) ORDER BY id DESC LIMIT ?",
            *(id_, kind, limit),
        )

    def observed_between(self, start: float, end: float, limit: int) -> list[Memory]:
        """Newest first."""
        return self._select(
            """memories AS m WHERE kind = 'observation' AND time BETWEEN ? AND ?
            ORDER BY time DESC, id DESC LIMIT ?""",
            *(start, end, limit),
        )

    def told_between(self, start: float, end: float, limit: int) -> list[Memory]:
        """Newest first."""
        return self._select(
            """memories AS m WHERE kind = 'told' AND time BETWEEN ? AND ?
            ORDER BY time DESC, id DESC LIMIT ?""",
            *(start, end, limit),
        )

    def under(self, heading: str, origin: str) -> list[Memory]:
        """The passages of a file that have the heading in their title."""
        return self._select("memories AS m WHERE thread = ? AND instr(title, ?)", origin, heading)

    def current_on(self, theme: str) -> Memory | None:
        """The fact that the user told last on a theme."""
        found = self._select(
            """tellings AS t JOIN memories AS m ON m.id = t.memory WHERE t.theme = ?
            ORDER BY t.time DESC, t.id DESC LIMIT 1""",
            theme,
        )
        return found[0] if found else None

    def told_with(self, terms: Sequence[str], limit: int, *, after: float = 0) -> list[Memory]:
        """What the user said with any of the terms. Newest first."""
        if not (ids := self.keywords.holding_any(terms).tolist()):
            return []
        return self._select(
            f"""json_each(?) CROSS JOIN memories AS m ON m.id = value
            WHERE {_BY_THE_USER} AND time >= ? ORDER BY time DESC, m.id DESC LIMIT ?""",
            *(json.dumps(ids), after, limit),
        )

    def told_next(self, memory: Memory, within: timedelta) -> list[Memory]:
        """What the user said straight after it, if anything."""
        start = memory.time.timestamp()
        return self._select(
            f"""memories AS m WHERE {_BY_THE_USER} AND time BETWEEN ?1 AND ?2
            AND (time > ?1 OR id > ?3) ORDER BY time, id LIMIT 1""",
            *(start, start + within.total_seconds(), memory.id),
        )

    def last_told(self, limit: int) -> list[Memory]:
        """Newest first."""
        order = "ORDER BY time DESC, id DESC LIMIT ?"
        return self._select(f"memories AS m WHERE {_BY_THE_USER} {order}", limit)

    def tellings_of(self, memory: Memory) -> list[datetime]:
        select = "SELECT time FROM tellings WHERE memory = ? ORDER BY time"
        return [self._clock.local(time) for (time,) in self._store.rows(select, memory.id)]

    def amendments_of(self, memory: Memory) -> list[Memory]:
        source = "amendments JOIN memories AS m ON m.id = memory WHERE earlier = ?"
        return self._select(source, memory.id)

    def amended_by(self, memory: Memory) -> Memory | None:
        source = "amendments JOIN memories AS m ON m.id = earlier WHERE memory = ?"
        return next(iter(self._select(source, memory.id)), None)

    def strengthen(self, memories: Iterable[Memory]) -> None:
        self._store.write_many(
            "UPDATE memories SET strength = ?, used = ? WHERE id = ?",
            [(memory.strength + 1, self._clock.time(), memory.id) for memory in memories],
        )

    def delete(self, ids: Iterable[int]) -> None:
        self._store.write_many("DELETE FROM memories WHERE id = ?", [(id_,) for id_ in ids])

    def cut_down(self, memory: Memory, rest: str, title: str | None) -> None:
        """What is left is a new memory in its place, so that no index or model keeps the old."""
        select = "SELECT thread, position FROM memories WHERE id = ?"
        ((thread, position),) = self._store.rows(select, memory.id)
        self.delete([memory.id])
        if rest:
            self.add(
                Draft(
                    text=rest,
                    origin=memory.origin,
                    kind=memory.kind,
                    time=memory.time.timestamp(),
                    speaker=memory.speaker,
                    line=memory.line,
                    page=memory.page,
                    title=title,
                    decision=memory.decision,
                    thread=thread,
                    position=position,
                )
            )

    def consolidate(self) -> None:
        """The last observation on a theme stands for its day, and later on for its week."""
        groups = self._store.rows(
            """SELECT max(id), sum(repeats), json_group_array(id) FROM memories
            WHERE kind = 'observation' AND used IS NULL
            GROUP BY origin, coalesce(theme, digest), CAST(time / iif(time < ?, ?, ?) AS INTEGER)
            HAVING count(*) > 1""",
            *(self._clock.time() - DAILY_DETAIL_FOR, 7 * DAY, DAY),
        )
        with self._store.transaction():
            for last, repeats, ids in groups:
                self._store.write("UPDATE memories SET repeats = ? WHERE id = ?", repeats, last)
                self.delete(id_ for id_ in json.loads(ids) if id_ != last)

    def expire(self, now: float) -> None:
        self._store.write(
            "DELETE FROM memories WHERE kind = 'observation' AND time < ? AND used IS NULL",
            now - OBSERVATIONS_KEPT_FOR,
        )

    def last_id(self) -> int:
        return int(self._store.value("SELECT coalesce(max(id), 0) FROM memories"))

    def last_written(self) -> int | None:
        """The id of the last that is no observation."""
        select = "SELECT id FROM memories NOT INDEXED WHERE kind != ? ORDER BY id DESC LIMIT 1"
        id_: int | None = self._store.value(select, MemoryKind.OBSERVATION)
        return id_

    def __len__(self) -> int:
        return int(self._store.value("SELECT count FROM memory_count"))

    def _repeat(self, draft: Draft) -> Memory | None:
        same = self._select(
            "memories AS m WHERE digest = ? AND thread IS NULL AND kind = 'told' AND speaker IS ?",
            *(digest_of(draft.title, draft.text), draft.speaker),
        )
        for known in same or self._reworded(draft):
            self.strengthen([known])
            self._store.write(
                "UPDATE memories SET repeats = repeats + 1, time = max(time, ?) WHERE id = ?",
                *(draft.time, known.id),
            )
            return known
        return None

    def _reworded(self, draft: Draft) -> list[Memory]:
        gist = gist_of(draft.text)
        if not (terms := query_terms(" ".join(gist))[:MOST_TERMS]):
            return []
        ids = self.keywords.holding(terms)
        known = self._select(
            """json_each(?) JOIN memories AS m ON m.id = value WHERE thread IS NULL
            AND kind = 'told' AND speaker IS ? AND origin = ? AND title IS ?""",
            *(json.dumps(ids[-_MOST_COMPARED:].tolist()), draft.speaker, draft.origin, draft.title),
        )
        is_themed = draft.theme is not None  # or it would not replace what it should
        return [m for m in known if gist_of(m.text) == gist and (m.theme or not is_themed)]

    def _insert(self, draft: Draft) -> int:
        position = draft.position
        if draft.thread and position is None:
            position = self._store.value(
                "SELECT coalesce(max(position) + 1, 0) FROM memories WHERE thread = ?", draft.thread
            )
        id_: int = self._store.write(
            """INSERT INTO memories (text, origin, kind, time, speaker, line, page, title, decision,
            thread, position, theme, digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            RETURNING id""",
            *(draft.text, draft.origin, draft.kind, draft.time, draft.speaker, draft.line),
            *(draft.page, draft.title, draft.decision, draft.thread or None, position, draft.theme),
            digest_of(draft.title, draft.text),
        )
        file = PurePath(origins.label(draft.origin)).stem if ":" in draft.origin else None
        labels = filter(None, (draft.speaker, draft.title, file))
        joined = unhyphenated(draft.text) if draft.page else ""
        self.keywords.add(id_, " ".join([*labels, draft.text, joined]))
        self._on_added()
        return id_

    def _select(self, source: str, *parameters: object) -> list[Memory]:
        found = self._store.rows(f"SELECT {COLUMNS} FROM {source}", *parameters)
        return [memory_of(row, self._clock) for row in found]
