"""What has come up before, what was done about it, and what the user said then."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.hashing import digest
from orrin.core.selection.ratings import Event, Rating, Ratings
from orrin.core.selection.sketches import ALIKE_FROM, NO_TOPIC, Sketch
from orrin.values.percepts import Percept, Urge

MIGRATIONS = (
    Migration(
        "world.precedents",
        """CREATE TABLE precedents (
            decision INTEGER NOT NULL,
            theme BLOB NOT NULL,
            kind TEXT NOT NULL,
            sketch BLOB NOT NULL,
            origin TEXT NOT NULL,
            time REAL NOT NULL,
            response TEXT NOT NULL,
            useful INTEGER,
            PRIMARY KEY (theme, decision)
        ) WITHOUT ROWID;
        CREATE INDEX precedents_by_decision ON precedents (decision);
        CREATE INDEX precedents_rated ON precedents (kind, decision) WHERE useful NOT NULL""",
    ),
    Migration(
        "world.precedents_intensity",
        "ALTER TABLE precedents ADD COLUMN intensity REAL NOT NULL DEFAULT 0.85",
    ),
)

KEPT_FOR = 400 * DAY
MOST_RATINGS = 5000
MOST_ON_A_TOPIC = 24
"""Of each kind and verdict, so that no run of ratings pushes those of another topic out."""

_MOST_WITHOUT_A_TOPIC = 200
_MOST_PARTS = 20
_EVENT = "kind, theme, sketch, origin, time, intensity"
_IN_TURN = "time, sketch, origin"
"""Orders the parts of one decision. Their themes would not: those are hashes of whole paths."""

_GRAVITY = """max(intensity, (origin LIKE 'log:%') * (
    SELECT intensity FROM precedents WHERE theme = rated.theme ORDER BY decision LIMIT 1
))"""
"""An error that comes back is less surprising than it was when new, but no less grave."""


@dataclass(frozen=True, slots=True)
class Precedent:
    time: float
    origin: str
    useful: bool | None
    times: int
    """How often the very same thing has come up; 0 if this one was only much the same."""


class Precedents:
    """It holds hashes and origins, and no text."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._ratings: Ratings | None = None
        self._held: dict[bytes, int] = {}

    def add(self, decision: int, percepts: Iterable[Percept], response: Urge) -> None:
        self._store.write_many(
            "INSERT OR IGNORE INTO precedents VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?)",
            [
                (
                    decision,
                    digest(p.theme, 16),
                    p.kind,
                    Sketch.of(p).dump(),
                    p.origin,
                    p.time,
                    response,
                    p.intensity,
                )
                for p in list(percepts)[:_MOST_PARTS]
            ],
        )
        self._held = {}

    def restate(self, decision: int, percept: Percept) -> None:
        """What a notice has turned out to be about. A rating already given stands as it was."""
        rated = "SELECT count(useful) FROM precedents WHERE decision = ?"
        if not self._store.value(rated, decision):
            delete = "DELETE FROM precedents WHERE theme = ? AND decision = ?"
            self._store.write(delete, digest(percept.theme, 16), decision)
            self.add(decision, [percept], Urge.INTERRUPT)

    def rate(self, decision: int, *, useful: bool | None) -> None:
        self._store.write("UPDATE precedents SET useful = ? WHERE decision = ?", useful, decision)
        self._ratings = None

    def last_decision(self, theme: str) -> int | None:
        select = "SELECT max(decision) FROM precedents WHERE theme = ?"
        decision: int | None = self._store.value(select, digest(theme, 16))
        return decision

    def interruptions(self, origin: str, since: float) -> int:
        """How many of the latest notices were of one source, and have not been rated."""
        count: int = self._store.value(
            """SELECT count(DISTINCT decision) FROM (
                SELECT * FROM precedents ORDER BY decision DESC LIMIT ?
            ) WHERE origin = ? AND time >= ? AND response = ? AND useful IS NULL""",
            *(10 * _MOST_PARTS, origin, since, Urge.INTERRUPT),
        )
        return count

    def investigation_behind(self, decision: int) -> int | None:
        """The decision to look into a matter, if that is what last came before this one on it."""
        rows = self._store.rows(
            """SELECT decision, response FROM precedents
            WHERE theme IN (SELECT theme FROM precedents WHERE decision = ?1) AND decision < ?1
            ORDER BY decision DESC LIMIT 1""",
            decision,
        )
        return next((id_ for id_, response in rows if response == Urge.EXAMINE), None)

    def lead_of(self, decision: int) -> Event | None:
        """The gravest event that it was about."""
        order = f"intensity DESC, {_IN_TURN}"
        select = f"SELECT {_EVENT} FROM precedents WHERE decision = ? ORDER BY {order}"
        return next((_event(*row) for row in self._store.rows(select, decision)), None)

    def of(self, percept: Percept) -> Precedent | None:
        """The latest rating of this or of something much the same, or else its last time.

        Ratings that the user has since gone back on are passed over.
        """
        event = Event.of(percept)
        ((times, last),) = self._store.rows(
            "SELECT count(*), max(time) FROM precedents WHERE theme = ? AND response != ?",
            *(event.theme, Urge.EXAMINE),
        )
        rated = reversed(self.ratings.standing_of_its_kind(event))
        for _, then, useful, _ in sorted(rated, key=lambda each: each.event.theme != event.theme):
            is_same = then.theme == event.theme
            if is_same or event.sketch.likeness(then.sketch) >= ALIKE_FROM:
                return Precedent(then.time, then.origin, useful, times * is_same)
        return Precedent(last, percept.origin, None, times) if times else None

    def nearest_rated(self, percept: Percept, *, useful: bool) -> Precedent | None:
        """Of those that bear on it and have that verdict, the most like it; of equals, the last."""
        event = Event.of(percept)
        nearest = max(
            (e.event for e in reversed(self.ratings.bearing_on(event)) if e.useful == useful),
            key=lambda each: (each.theme == event.theme, event.sketch.likeness(each.sketch)),
            default=None,
        )
        is_same = nearest is not None and nearest.theme == event.theme
        return nearest and Precedent(nearest.time, nearest.origin, useful, is_same)

    def forget(self, forgotten: Forgotten) -> None:
        origins = self._store.rows("SELECT DISTINCT origin FROM precedents")
        self._store.write_many(
            "UPDATE precedents SET origin = ? WHERE origin = ?",
            [(new, old) for (old,) in origins if (new := forgotten.scrub_path(old)) != old],
        )
        self._ratings = None

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM precedents WHERE time < ?", now - KEPT_FOR)
        self._ratings = None

    @property
    def ratings(self) -> Ratings:
        """Kept between two ratings, since a flood asks thousands of times."""
        if self._ratings is None:
            rows = self._store.rows(
                f"""SELECT decision, useful, kind, theme, sketch, origin, time, {_GRAVITY} FROM (
                    SELECT *, row_number() OVER (
                        PARTITION BY kind, substr(sketch, 1, 4), useful
                        ORDER BY decision DESC, {_IN_TURN}
                    ) AS place
                    FROM precedents INDEXED BY precedents_rated WHERE useful NOT NULL
                ) AS rated WHERE place <= iif(substr(sketch, 1, 4) = ?, ?, ?)
                ORDER BY decision DESC, {_IN_TURN} LIMIT ?""",
                *(NO_TOPIC, _MOST_WITHOUT_A_TOPIC, MOST_ON_A_TOPIC, MOST_RATINGS),
            )
            ratings = (Rating(id_, _event(*e), bool(useful)) for id_, useful, *e in reversed(rows))
            self._ratings = Ratings(ratings, self._count_held)
        return self._ratings

    def _count_held(self, event: Event) -> int:
        if (topic := event.sketch.topic) not in self._held:
            self._held[topic] = self._store.value(
                """SELECT count(DISTINCT theme) FROM precedents
                WHERE substr(sketch, 1, 4) = ? AND response = ? AND useful IS NULL""",
                *(topic, Urge.KEEP),
            )
        return self._held[topic]


def _event(kind: str, theme: bytes, sketch: bytes, *rest: Any) -> Event:
    return Event(kind, theme, Sketch.load(sketch), *rest)
