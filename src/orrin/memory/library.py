"""The queue of documents to read."""

from dataclasses import dataclass

from orrin.memory.memories import Memories
from orrin.store import Migration, Store
from orrin.values import origins
from orrin.worker import Wake

MIGRATIONS = (
    Migration(
        "memory.library",
        """CREATE TABLE unread (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path TEXT NOT NULL UNIQUE,
            urgent INTEGER NOT NULL,
            attempts INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX unread_order ON unread (urgent DESC, id)""",
    ),
)


@dataclass(frozen=True, slots=True)
class Unread:
    id: int
    path: str
    attempts: int


class Library:
    def __init__(self, store: Store, memories: Memories, wake: Wake) -> None:
        self._store = store
        self._memories = memories
        self._wake = wake

    def queue(self, path: str, *, urgent: bool) -> None:
        """A file just saved is urgent: it goes ahead of a folder's first reading."""
        self._store.write(
            "INSERT OR REPLACE INTO unread (path, urgent) VALUES (?, ?)", path, urgent
        )
        self._wake()

    def remove(self, path: str) -> None:
        with self._store.transaction():
            self._store.write("DELETE FROM unread WHERE path = ?", path)
            self._memories.drop_passages(origins.of_file(path))

    def begin_next(self) -> Unread | None:
        """The attempt is counted first, so that a file which hangs its reader is found out."""
        for row in self._store.rows(
            "SELECT id, path, attempts FROM unread ORDER BY urgent DESC, id LIMIT 1"
        ):
            self._store.write(
                "UPDATE unread SET attempts = attempts + 1 WHERE id = ?", row[0], lazy=True
            )
            return Unread(*row)
        return None

    def finish(self, item: Unread) -> bool:
        """False if the file changed or went while it was being read."""
        return bool(self._store.write("DELETE FROM unread WHERE id = ? RETURNING id", item.id))

    def __len__(self) -> int:
        return int(self._store.value("SELECT count(*) FROM unread"))
