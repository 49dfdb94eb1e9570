"""The documents: those yet to be read, those skipped, and the passages of the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from orrin.memory.documents.passages import Passage, Reading
from orrin.memory.memories import Draft, Memories
from orrin.memory.rows import digest_of
from orrin.store import Migration, Store
from orrin.text.words import sentences
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind
from orrin.values.reports import Skipped
from orrin.worker import Wake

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
    def __init__(self, store: Store, memories: Memories, wake: Wake) -> None:
        self._store = store
        self._memories = memories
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
        for position, each in enumerate(self._less_forgotten(origin, reading.passages)):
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

    def keep_out(self, forgotten: Iterable[Memory]) -> None:
        """Only hashes are kept, by which to pass over the text in later readings."""
        for each in forgotten:
            if each.kind is MemoryKind.PASSAGE:
                self._keep_out(each.origin, each.text)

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

    def _keep_out(self, origin: str, text: str) -> None:
        """The passage, wherever it moves; its sentences, however this file is edited."""
        digests = [digest_of(text), *(digest_of(origin, each) for each in sentences(text))]
        digests.append(digest_of(origin, None))  # marks the file as one to look through
        self._store.write_many(
            "INSERT OR IGNORE INTO forgotten_passages VALUES (?)", [(each,) for each in digests]
        )

    def _is_kept_out(self, *parts: str | None) -> bool:
        select = "SELECT 1 FROM forgotten_passages WHERE digest = ?"
        return bool(self._store.value(select, digest_of(*parts)))

    def _less_forgotten(self, origin: str, passages: Sequence[Passage]) -> Iterator[Passage]:
        if not self._store.value("SELECT 1 FROM forgotten_passages LIMIT 1"):
            yield from passages
            return
        is_marked = self._is_kept_out(origin, None)
        for passage in passages:
            text = passage.text
            if self._is_kept_out(text):
                self._keep_out(origin, text)  # the file may have a new name
                continue
            for each in sentences(text) if is_marked else ():
                if self._is_kept_out(origin, each):
                    # Its line breaks stay, so that what follows keeps its line number.
                    text = text.replace(each, "\n" * each.count("\n"), 1)
            if text.strip():
                yield replace(passage, text=text)
