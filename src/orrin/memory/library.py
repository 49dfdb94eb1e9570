"""The documents: those yet to be read, those skipped, and the passages of the rest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.base.store import Migration, Store
from orrin.base.worker import Wake
from orrin.memory.documents.passages import Reading
from orrin.memory.exclusions import Exclusions
from orrin.memory.memories import Draft, Memories
from orrin.values import origins
from orrin.values.memories import MemoryKind
from orrin.values.reports import Skipped

MIGRATIONS = (
    Migration(
        "memory.library",
        """CREATE TABLE unread (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path TEXT NOT NULL UNIQUE,
            urgent INTEGER NOT NULL,
            time REAL NOT NULL
        );
        CREATE INDEX unread_order ON unread (urgent DESC, id);
        CREATE TABLE skipped (
            path TEXT PRIMARY KEY,
            reason TEXT NOT NULL,
            is_document INTEGER NOT NULL,
            try_again INTEGER NOT NULL,
            time REAL NOT NULL
        ) WITHOUT ROWID;
        CREATE INDEX skipped_for_now ON skipped (path) WHERE try_again;
        CREATE TABLE forgotten_passages (digest INTEGER PRIMARY KEY)""",
    ),
)


@dataclass(frozen=True, slots=True)
class Unread:
    id: int
    path: str
    time: float
    """When it was last changed."""


class Library:
    def __init__(
        self, store: Store, memories: Memories, exclusions: Exclusions, wake: Wake
    ) -> None:
        self._store = store
        self._memories = memories
        self._exclusions = exclusions
        self._wake = wake

    def queue(self, path: str, time: float, *, urgent: bool) -> None:
        """A file just saved is urgent: it goes ahead of a folder's first reading."""
        self._store.write(
            "INSERT OR REPLACE INTO unread VALUES (NULL, ?, ?, ?)", path, urgent, time
        )
        self._wake()

    def remove(self, path: str) -> None:
        with self._store.transaction():
            self._store.write("DELETE FROM unread WHERE path = ?", path)
            self._store.write("DELETE FROM skipped WHERE path = ?", path)
            self._store.write("DELETE FROM memories WHERE thread = ?", origins.of_file(path))

    def begin_next(self) -> Unread | None:
        rows = self._store.rows(
            "SELECT id, path, time FROM unread ORDER BY urgent DESC, id LIMIT 1"
        )
        return Unread(*rows[0]) if rows else None

    def is_current(self, item: Unread) -> bool:
        """False if the file changed or went while it was being read."""
        return bool(self._store.value("SELECT 1 FROM unread WHERE id = ?", item.id))

    def revise(self, item: Unread, reading: Reading) -> list[Draft]:
        """Drop the passages that the file no longer has, and return those that are new.

        One that is unchanged keeps its id, date, strength and vector.
        """
        origin, known = origins.of_file(item.path), defaultdict(list)
        select = "SELECT id, title, text FROM memories WHERE thread = ? ORDER BY position DESC"
        for id_, title, text in self._store.rows(select, origin):
            known[title, text].append(id_)
        new, kept = [], []
        for position, each in enumerate(self._exclusions.apply(origin, reading.passages)):
            if ids := known[each.title, each.text]:
                kept.append((each.line, each.page, position, ids.pop()))
                continue
            new.append(
                Draft(
                    text=each.text,
                    origin=origin,
                    kind=MemoryKind.PASSAGE,
                    time=min(reading.time or item.time, item.time),
                    line=each.line,
                    page=each.page,
                    title=each.title,
                    thread=origin,
                    position=position,
                )
            )
        self._memories.delete(id_ for ids in known.values() for id_ in ids)
        self._store.write_many(
            "UPDATE memories SET line = ?, page = ?, position = ? WHERE id = ?", kept
        )
        return new

    def shelve(self, drafts: Sequence[Draft]) -> None:
        for draft in drafts:
            self._memories.add(draft)

    def finish(self, item: Unread, reading: Reading) -> None:
        self._store.write("DELETE FROM unread WHERE id = ?", item.id)
        self._store.write("DELETE FROM skipped WHERE path = ?", item.path)
        if reading.skipped:
            self._store.write(
                "INSERT INTO skipped VALUES (?, ?, ?, ?, ?)",
                *(item.path, reading.skipped, reading.is_document, reading.try_again, item.time),
            )

    def out_of_reach(self) -> list[tuple[str, float]]:
        """The path and time of each file that is worth another try."""
        return self._store.rows("SELECT path, time FROM skipped WHERE try_again")

    def skipped(self, limit: int) -> list[Skipped]:
        """Documents before other files."""
        select = "SELECT path, reason FROM skipped ORDER BY is_document DESC, path LIMIT ?"
        return [Skipped(*row) for row in self._store.rows(select, limit)]

    def count_skipped(self) -> int:
        return int(self._store.value("SELECT count(*) FROM skipped"))

    def place(self) -> int:
        """A number that changes as the queue moves, even if its length does not; 0 when empty."""
        return int(self._store.value("SELECT total(id) FROM unread"))

    def __len__(self) -> int:
        return int(self._store.value("SELECT count(*) FROM unread"))
