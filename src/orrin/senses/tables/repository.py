"""What is stored about each watched table: its layout, and the place reached in it."""

from dataclasses import dataclass, field

from orrin.base import codec
from orrin.base.store import Migration, Store
from orrin.senses.files.changes import Change, Verb
from orrin.senses.files.rules import LARGE_TABLE
from orrin.senses.files.survey import Signature
from orrin.senses.files.watches import Reader
from orrin.senses.hints import Hints
from orrin.senses.logs import tail
from orrin.senses.series.pulse import Pulse
from orrin.senses.series.series import SeriesRepository
from orrin.senses.tables.layout import Layout
from orrin.senses.unreadable import UnreadablePaths
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "perception.tables",
        """CREATE TABLE tables (
            id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, place TEXT NOT NULL
        )""",
    ),
)


@dataclass(frozen=True, slots=True)
class Place:
    cursor: tail.Cursor = field(default_factory=tail.Cursor)
    layout: Layout | None = None
    surveyed: tuple[int, int] = (0, 0)
    """The file's size and time of change when its layout was last worked out."""
    last_time: float | None = None
    """That of the last row learned."""
    rereading: bool = False
    """The file was written afresh, so rows up to `last_time` may come again."""
    growth: Pulse = field(default_factory=Pulse)
    """When rows arrived, which for an export is not the times that they bear."""


def owner_of(path: str) -> str:
    """For its troubles, which are apart from those of the same file as a document."""
    return f"table:{path}"


class TableRepository:
    """A table is also a document, unless it is large and turns out to hold series."""

    def __init__(
        self,
        store: Store,
        series: SeriesRepository,
        troubles: UnreadablePaths,
        hints: Hints,
        documents: Reader,
    ) -> None:
        self._store = store
        self._series = series
        self._troubles = troubles
        self._hints = hints
        self._documents = documents

    def on_change(self, change: Change) -> None:
        """What a deleted table taught is kept for a while, since an export may put it back."""
        path, gone = change.path, change.verb in (Verb.DELETED, Verb.DROPPED)
        if gone or change.moved_from or change.signature.size < LARGE_TABLE:
            self._documents(change)
        if gone:
            self._store.write("DELETE FROM tables WHERE path = ?", path)
            self._troubles.forget(owner_of(path))
            if change.verb is Verb.DROPPED:
                self._series.drop(origins.of_file(path))
        elif source := change.moved_from:
            self._store.write("UPDATE OR REPLACE tables SET path = ? WHERE path = ?", path, source)
            self._series.move(origins.of_file(source), origins.of_file(path))
            self._troubles.forget(owner_of(source))
        elif self.id_of(path) is None:
            place = Place(tail.start_after(path, change.signature.size))
            self._store.write("INSERT INTO tables VALUES (NULL, ?, ?)", path, codec.dump(place))
        self._hints.add(filter(None, [path, change.moved_from]))

    def on_survey(self, path: str, signature: Signature, *, holds_series: bool) -> None:
        if signature.size >= LARGE_TABLE:
            verb = Verb.DROPPED if holds_series else Verb.FOUND
            self._documents(Change(verb, path, signature))

    def paths(self) -> list[str]:
        return [path for (path,) in self._store.rows("SELECT path FROM tables")]

    def id_of(self, path: str) -> int | None:
        """It changes when the path comes to mean another file."""
        found: int | None = self._store.value("SELECT id FROM tables WHERE path = ?", path)
        return found

    def place(self, id_: int) -> Place:
        return codec.load(Place, self._store.value("SELECT place FROM tables WHERE id = ?", id_))

    def save(self, id_: int, place: Place) -> None:
        self._store.write(
            "UPDATE tables SET place = ? WHERE id = ?", codec.dump(place), id_, lazy=True
        )
