"""The table of memories, and a memory as it goes in and comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from orrin.base.clock import DAY, Clock, decay
from orrin.base.store import Migration
from orrin.base.text.hashing import digest
from orrin.values.memories import Memory, MemoryKind

MIGRATIONS = (
    Migration(
        "memory.memories",
        """CREATE TABLE memories (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            origin TEXT NOT NULL,
            kind TEXT NOT NULL,
            time REAL NOT NULL,
            speaker TEXT,
            line INTEGER,
            page INTEGER,
            title TEXT,
            decision INTEGER,
            thread TEXT,
            position INTEGER,
            theme TEXT,
            digest INTEGER NOT NULL,
            repeats INTEGER NOT NULL DEFAULT 1,
            strength REAL NOT NULL DEFAULT 1,
            used REAL,
            text TEXT NOT NULL
        );
        CREATE INDEX memories_by_thread ON memories (thread, position) WHERE thread NOT NULL;
        CREATE INDEX memories_by_time ON memories (time);
        CREATE INDEX facts_by_digest ON memories (digest) WHERE thread IS NULL;
        CREATE INDEX observations_by_time ON memories (time) WHERE kind = 'observation';
        CREATE TABLE tellings (
            id INTEGER PRIMARY KEY,
            memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            theme TEXT,
            time REAL NOT NULL
        );
        CREATE INDEX tellings_by_memory ON tellings (memory);
        CREATE INDEX tellings_by_theme ON tellings (theme, time) WHERE theme NOT NULL;
        CREATE INDEX tellings_by_time ON tellings (time);
        CREATE TABLE memory_count (count INTEGER NOT NULL);
        INSERT INTO memory_count VALUES (0);
        CREATE TRIGGER memory_counted AFTER INSERT ON memories
        BEGIN UPDATE memory_count SET count = count + 1; END;
        CREATE TRIGGER memory_uncounted AFTER DELETE ON memories
        BEGIN UPDATE memory_count SET count = count - 1; END""",
    ),
    Migration(
        "memory.amendments",
        """CREATE TABLE amendments (
            memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
            earlier INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE
        );
        CREATE INDEX amendments_by_earlier ON amendments (earlier);
        CREATE INDEX told_by_time ON memories (time) WHERE kind = 'told'""",
    ),
)

HALF_LIFE = 30 * DAY

COLUMNS = """m.id, m.text, m.origin, m.kind, m.time, m.speaker, m.line, m.page, m.title, m.decision,
    m.repeats, m.strength, m.used, m.theme, m.theme NOT NULL AND m.id != (
        SELECT memory FROM tellings WHERE theme = m.theme ORDER BY time DESC, id DESC LIMIT 1
    )"""
"""What `memory_of` reads, from `memories AS m`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A memory that has no id yet."""

    text: str
    origin: str
    kind: MemoryKind
    time: float
    speaker: str | None = None
    line: int | None = None
    page: int | None = None
    title: str | None = None
    decision: int | None = None
    thread: str | None = None
    position: int | None = None
    """Its place in the thread; by default, the end."""
    theme: str | None = None
    """Observations on one theme are condensed. Of what is told on one, the latest holds."""
    amends: int | None = None
    """The memory that it speaks of without naming it, as "No, it's 14" does."""


def digest_of(*parts: str | None) -> int:
    """Equal for texts that differ only in case, spacing or a closing full stop."""
    plain = "\0".join(" ".join((part or "").casefold().split()).rstrip(".!") for part in parts)
    return int.from_bytes(digest(plain, 8), signed=True)


def memory_of(row: Sequence[Any], clock: Clock) -> Memory:
    id_, text, origin, kind, time, speaker, line, page, title, decision = row[:10]
    repeats, strength, used, theme, replaced = row[10:15]
    return Memory(
        id=id_,
        text=text,
        origin=origin,
        kind=MemoryKind(kind),
        time=clock.local(time),
        speaker=speaker,
        line=line,
        page=page,
        title=title,
        decision=decision,
        theme=theme,
        repeats=repeats,
        replaced=bool(replaced),
        strength=strength * decay(clock.time() - (used or time), HALF_LIFE),
    )
