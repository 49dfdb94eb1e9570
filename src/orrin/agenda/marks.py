"""Which memories hold an open task or a date. Only ids are kept, so forgetting needs no more."""

from collections.abc import Callable, Mapping

from orrin.base.answering import may_tell
from orrin.base.clock import HOUR
from orrin.base.store import Migration, Store
from orrin.base.worker import Worker
from orrin.memory.memories import Memories
from orrin.values.memories import Memory

MIGRATIONS = (
    Migration(
        "agenda.marks",
        """CREATE TABLE agenda_marks (
            memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
            kind TEXT NOT NULL,
            until REAL NOT NULL,
            PRIMARY KEY (memory, kind)
        ) WITHOUT ROWID;
        CREATE TABLE agenda_cursor (memory INTEGER NOT NULL);
        INSERT INTO agenda_cursor VALUES (0)""",
    ),
)

BATCH = 100
MOST_MARKED = 2000
"""Of one kind, the newest of which are read for a reply."""

Marker = Callable[[Memory], float | None]
"""Until when a memory matters to the agenda, if it does."""


class Marks(Worker):
    def __init__(self, store: Store, memories: Memories, markers: Mapping[str, Marker]) -> None:
        self._store = store
        self._memories = memories
        self._markers = markers

    def step(self) -> float:
        """It only keeps the backlog short. A reply takes in what is left."""
        return 0.0 if self._mark_more() else HOUR

    def marked(self, kind: str, since: float) -> list[Memory]:
        """Oldest first, and none that has been corrected or is withheld from the asker."""
        while self._mark_more():
            pass
        select = "SELECT memory FROM agenda_marks WHERE kind = ? AND until >= ?"
        rows = self._store.rows(f"{select} ORDER BY memory DESC LIMIT ?", kind, since, MOST_MARKED)
        found = self._memories.get([id_ for (id_,) in reversed(rows)])
        return [memory for memory in found if not memory.replaced and may_tell(memory.origin)]

    def _mark_more(self) -> bool:
        store = self._store
        with store.transaction():
            first = store.value("SELECT memory FROM agenda_cursor") + 1
            if not (ids := range(first, min(first + BATCH, self._memories.last_id() + 1))):
                return False
            marks = [
                (memory.id, kind, until)
                for memory in self._memories.get(ids)
                for kind, marker in self._markers.items()
                if (until := marker(memory)) is not None
            ]
            store.write_many("INSERT INTO agenda_marks VALUES (?, ?, ?)", marks, lazy=True)
            store.write("UPDATE agenda_cursor SET memory = ?", ids[-1], lazy=True)
        return True
