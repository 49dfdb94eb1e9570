"""Small mutable state that outlives a restart without needing a table of its own."""

from typing import TypeVar

from orrin.base import codec
from orrin.base.store.database import Store
from orrin.base.store.migrations import Migration
from orrin.base.text.forgotten import Forgotten

T = TypeVar("T")

MIGRATIONS = (
    Migration(
        "store.checkpoints", "CREATE TABLE checkpoints (name TEXT PRIMARY KEY, state TEXT NOT NULL)"
    ),
)


class Checkpoints:
    """Belongs to one worker. A state is a dataclass whose fields all have defaults."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._states: dict[str, object] = {}

    def restore(self, name: str, shape: type[T]) -> T:
        """The saved state, or a new one. Change it in place; `save` writes it."""
        saved = self._store.value("SELECT state FROM checkpoints WHERE name = ?", name)
        state = codec.load(shape, saved) if saved else shape()
        self._states[name] = state
        return state

    def forget(self, forgotten: Forgotten) -> None:
        """A worker that holds one of the states must be built again, or it writes that back."""
        self._store.rewrite("checkpoints", "state", forgotten.scrub_json)

    def save(self) -> None:
        self._store.write_many(
            """INSERT INTO checkpoints VALUES (?, ?)
            ON CONFLICT DO UPDATE SET state = excluded.state WHERE state != excluded.state""",
            [(name, codec.dump(state)) for name, state in self._states.items()],
            lazy=True,
        )
