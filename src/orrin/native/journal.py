"""Which model is current, what it has seen, and the runs that made it.

The weights are files, since they are large and can be rebuilt. The store names the files that
count, and any other is deleted: so one from before a crash or a restore is never used.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from orrin.base import codec
from orrin.base.clock import DAY, Clock
from orrin.base.store import Migration, Store
from orrin.native.messages import Card
from orrin.native.types import Run

MIGRATIONS = (
    Migration(
        "native.journal",
        """CREATE TABLE native_state (id INTEGER PRIMARY KEY CHECK (id = 1), state TEXT NOT NULL);
        CREATE TABLE native_runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, seconds REAL NOT NULL,
            run TEXT NOT NULL
        )""",
    ),
)

RUNS_KEPT = 400


@dataclass(frozen=True, slots=True)
class Mark:
    """A point in the growth of the corpus: the last id in each of its two sources."""

    memory: int = 0
    taught: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class State:
    model: str = ""
    card: Card | None = None
    checkpoint: str = ""
    seconds: float = 0.0
    """The CPU time that has gone into the model."""
    learned: Mark = field(default_factory=Mark)
    """How far the last run that finished had read."""
    seen: Mark = field(default_factory=Mark)
    """How far any run has read."""
    texts_seen: int = 0
    """How many texts there were up to that mark."""
    texts_lost: int = 0
    """How many that it saw had gone by then, because their files changed or went."""
    has_more_to_learn: bool = False
    was_discarded: bool = False


class Journal:
    def __init__(self, store: Store, clock: Clock, folder: Path) -> None:
        self.folder = folder
        self._store = store
        self._clock = clock

    @property
    def state(self) -> State:
        saved = self._store.value("SELECT state FROM native_state")
        return codec.load(State, saved) if saved else State()

    def change(self, **changes: Any) -> None:
        with self._store.transaction():
            self._save(replace(self.state, **changes))

    def model_file(self) -> Path | None:
        name = self.state.model
        return self.folder / name if name and (self.folder / name).is_file() else None

    def card(self) -> Card | None:
        return self.state.card if self.model_file() else None

    def start_afresh(self, *, was_discarded: bool) -> None:
        self._save(State(was_discarded=was_discarded))
        self.sweep()

    def sweep(self) -> None:
        """Only while no run is going on."""
        state = self.state
        for file in self.folder.glob("*"):
            if file.is_file() and file.name not in (state.model, state.checkpoint):
                file.unlink(missing_ok=True)

    def open_run(self) -> int:
        run = Run(time=self._clock.now(), outcome="interrupted")
        id_: int = self._store.write(
            "INSERT INTO native_runs VALUES (NULL, ?, 0, ?) RETURNING id",
            *(self._clock.time(), codec.dump(run)),
        )
        self._store.write("DELETE FROM native_runs WHERE id <= ?", id_ - RUNS_KEPT)
        return id_

    def charge(self, id_: int, seconds: float) -> None:
        self._store.write("UPDATE native_runs SET seconds = ? WHERE id = ?", seconds, id_)

    def close_run(self, id_: int, run: Run) -> None:
        self.charge(id_, run.seconds)
        self._store.write("UPDATE native_runs SET run = ? WHERE id = ?", codec.dump(run), id_)

    def runs(self) -> list[Run]:
        """Oldest first."""
        rows = self._store.rows("SELECT id, seconds, run FROM native_runs ORDER BY id")
        return [replace(codec.load(Run, run), id=id_, seconds=spent) for id_, spent, run in rows]

    def seconds_today(self) -> float:
        """In the last 24 hours."""
        select = "SELECT total(seconds) FROM native_runs WHERE abs(time - ?) < ?"
        return float(self._store.value(select, self._clock.time(), DAY))

    def _save(self, state: State) -> None:
        self._store.write("INSERT OR REPLACE INTO native_state VALUES (1, ?)", codec.dump(state))
