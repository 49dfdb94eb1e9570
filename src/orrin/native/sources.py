"""Where the corpus comes from: memory, and the files that were given to train on."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import mask_secrets
from orrin.native.corpus import Text, cut, digest
from orrin.native.journal import Mark

MIGRATIONS = (
    Migration(
        "native.taught",
        """CREATE TABLE native_taught (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            file TEXT NOT NULL,
            digest BLOB NOT NULL,
            size INTEGER NOT NULL,
            text TEXT NOT NULL,
            UNIQUE (file, digest)
        );
        CREATE INDEX native_taught_sizes ON native_taught (id, size)""",
    ),
)

MOST_TAUGHT = 20 << 20
"""Bytes. Beyond this, the oldest go."""

_PAGE = 100


class Source(Protocol):
    """Texts with rising ids that are never used again."""

    def last_id(self) -> int: ...

    def count_through(self, id_: int) -> int: ...

    def size_after(self, id_: int) -> int: ...

    def page(self, after: int, through: int, limit: int) -> Sequence[tuple[int, str, str]]:
        """The id, text and document of each."""


class Taught:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, file: str, text: str) -> None:
        rows = [(file, digest(each), len(each.encode()), each) for each in cut(mask_secrets(text))]
        with self._store.transaction():
            self._store.write_many(
                "INSERT OR IGNORE INTO native_taught VALUES (NULL, ?, ?, ?, ?)", rows
            )
            self._store.write(
                """DELETE FROM native_taught WHERE id IN (SELECT id FROM (
                    SELECT id, sum(size) OVER (ORDER BY id DESC) AS newer FROM native_taught
                ) WHERE newer > ?)""",
                MOST_TAUGHT,
            )

    def remove(self, file: str | None) -> None:
        self._store.write("DELETE FROM native_taught WHERE file = coalesce(?, file)", file)

    def files(self) -> list[str]:
        select = "SELECT DISTINCT file FROM native_taught ORDER BY file"
        return [file for (file,) in self._store.rows(select)]

    def forget(self, forgotten: Forgotten) -> bool:
        """Returns whether any of it was here."""
        was_here = False

        def unquote(text: str) -> str:
            nonlocal was_here
            was_here |= (blanked := forgotten.unquote(text)) != text
            return blanked

        self._store.rewrite("native_taught", "text", unquote)
        return was_here

    def last_id(self) -> int:
        return int(self._store.value("SELECT coalesce(max(id), 0) FROM native_taught"))

    def count_through(self, id_: int) -> int:
        return int(self._store.value("SELECT count(*) FROM native_taught WHERE id <= ?", id_))

    def size_after(self, id_: int) -> int:
        return int(self._store.value("SELECT total(size) FROM native_taught WHERE id > ?", id_))

    def page(self, after: int, through: int, limit: int) -> list[tuple[int, str, str]]:
        select = "SELECT id, text, '' FROM native_taught WHERE id > ? AND id <= ? ORDER BY id"
        return self._store.rows(f"{select} LIMIT ?", after, through, limit)


class Sources:
    def __init__(self, memory: Source, taught: Taught) -> None:
        self._memory = memory
        self.taught = taught

    def mark(self) -> Mark:
        return Mark(self._memory.last_id(), self.taught.last_id())

    def count_through(self, mark: Mark) -> int:
        return self._memory.count_through(mark.memory) + self.taught.count_through(mark.taught)

    def size_after(self, mark: Mark) -> int:
        return self._memory.size_after(mark.memory) + self.taught.size_after(mark.taught)

    def pages(self, learned: Mark, through: Mark) -> Iterator[list[Text]]:
        """Each is one short turn at the store."""
        yield from _pages(self._memory, learned.memory, through.memory)
        yield from _pages(self.taught, learned.taught, through.taught)


def _pages(source: Source, learned: int, through: int) -> Iterator[list[Text]]:
    after = 0
    while rows := source.page(after, through, _PAGE):
        yield [Text(text, document, id_ > learned) for id_, text, document in rows]
        after = rows[-1][0]
