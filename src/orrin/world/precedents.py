"""What has come up before, what was done about it, and what the user said then."""

from collections.abc import Iterable
from dataclasses import dataclass

from orrin.clock import DAY
from orrin.store import Migration, Store
from orrin.text.hashing import digest
from orrin.text.words import ALARM_TERMS, overlap, steady_terms, topic
from orrin.values.decisions import CHANGE_OF_MIND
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
)

KEPT_FOR = 400 * DAY
ALIKE_FROM = 0.6
_MOST_PARTS = 20
_MOST_COMPARED = 200


@dataclass(frozen=True, slots=True)
class Precedent:
    time: float
    origin: str
    useful: bool | None
    times: int
    """How often the very same thing has come up; 0 if this one was only much the same."""


class Precedents:
    """It holds hashes and no text."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, decision: int, percepts: Iterable[Percept], response: Urge) -> None:
        self._store.write_many(
            "INSERT OR IGNORE INTO precedents VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
            [
                (decision, digest(p.theme, 16), p.kind, _sketch(p), p.origin, p.time, response)
                for p in list(percepts)[:_MOST_PARTS]
            ],
        )

    def rate(self, decision: int, *, useful: bool) -> None:
        self._store.write("UPDATE precedents SET useful = ? WHERE decision = ?", useful, decision)

    def last_decision(self, theme: str) -> int | None:
        select = "SELECT max(decision) FROM precedents WHERE theme = ?"
        decision: int | None = self._store.value(select, digest(theme, 16))
        return decision

    def investigation_behind(self, decision: int) -> int | None:
        """The decision to look into a matter, if that is what last came before this one on it."""
        rows = self._store.rows(
            """SELECT decision, response FROM precedents
            WHERE theme IN (SELECT theme FROM precedents WHERE decision = ?1) AND decision < ?1
            ORDER BY decision DESC LIMIT 1""",
            decision,
        )
        return next((id_ for id_, response in rows if response == Urge.EXAMINE), None)

    def of(self, percept: Percept) -> Precedent | None:
        """The latest rating of this or of something much the same, or else its last time.

        Ratings that the user has since gone back on are passed over.
        """
        theme = digest(percept.theme, 16)
        ((times, last),) = self._store.rows(
            "SELECT count(*), max(time) FROM precedents WHERE theme = ? AND response != ?",
            *(theme, Urge.EXAMINE),
        )
        rated = self._store.rows(
            """SELECT decision, theme, sketch, time, origin, useful FROM precedents
            WHERE kind = ? AND useful NOT NULL ORDER BY decision DESC LIMIT ?""",
            *(percept.kind, _MOST_COMPARED),
        )
        about, words = _read(_sketch(percept))
        on_topic = {row[0]: row[-1] for row in rated if about and _read(row[2])[0] == about}
        lately = list(on_topic.values())[:CHANGE_OF_MIND]
        if len(lately) == CHANGE_OF_MIND and len(set(lately)) == 1:
            rated = [row for row in rated if row[-1] == lately[0]]
        for _, other, sketch, time, origin, useful in sorted(rated, key=lambda r: r[1] != theme):
            if other == theme or overlap(words, _read(sketch)[1]) >= ALIKE_FROM:
                return Precedent(time, origin, bool(useful), times if other == theme else 0)
        return Precedent(last, percept.origin, None, times) if times else None

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM precedents WHERE time < ?", now - KEPT_FOR)


def _sketch(percept: Percept) -> bytes:
    text = percept.gist or percept.content
    terms = [term for term in steady_terms(text) if term not in ALARM_TERMS]
    head = digest(about, 4) if (about := topic(text)) else bytes(4)
    return head + b"".join(digest(term, 4) for term in terms[:30])


def _read(sketch: bytes) -> tuple[int, set[int]]:
    """Its topic, or 0 if it has none, and its words."""
    hashes = memoryview(sketch).cast("I")
    return hashes[0], set(hashes[1:])
