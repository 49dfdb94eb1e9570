"""What has come up before, what was done about it, and what the user said then."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.hashing import digest
from orrin.base.text.words import ALARM_TERMS, MANNER_TERMS, overlap, steady_terms, topic
from orrin.values.decisions import CHANGE_OF_MIND
from orrin.values.percepts import AS_GRAVE, Percept, Urge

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
ALIKE_FROM = 0.6
_MOST_PARTS = 20
_MOST_COMPARED = 200

_MANNERS = frozenset(digest(term, 4) for term in MANNER_TERMS)
_NO_TOPIC = bytes(4)
_CODE = re.compile(r"#\d+")
"""Of a status or an error. No other number sets an event apart."""


@dataclass(frozen=True, slots=True)
class Precedent:
    time: float
    origin: str
    useful: bool | None
    times: int
    """How often the very same thing has come up; 0 if this one was only much the same."""


class _Sketch(NamedTuple):
    topic: bytes
    words: tuple[bytes, ...]

    @property
    def things(self) -> tuple[bytes, ...]:
        """What it names, as against how that went wrong."""
        return tuple(word for word in self.words if word not in _MANNERS) or self.words


class _Rating(NamedTuple):
    decision: int
    theme: bytes
    sketch: _Sketch
    time: float
    origin: str
    intensity: float
    useful: bool


class Precedents:
    """It holds hashes and origins, and no text."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._ratings: dict[str, list[_Rating]] = {}

    def add(self, decision: int, percepts: Iterable[Percept], response: Urge) -> None:
        self._store.write_many(
            "INSERT OR IGNORE INTO precedents VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?)",
            [
                (
                    decision,
                    digest(p.theme, 16),
                    p.kind,
                    _sketch(p),
                    p.origin,
                    p.time,
                    response,
                    p.intensity,
                )
                for p in list(percepts)[:_MOST_PARTS]
            ],
        )

    def rate(self, decision: int, *, useful: bool | None) -> None:
        self._store.write("UPDATE precedents SET useful = ? WHERE decision = ?", useful, decision)
        self._ratings = {}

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
        rated, sketch = self._rated(percept.kind), _read(_sketch(percept))
        on_topic = {
            r.decision: r.useful for r in rated if r.sketch.topic == sketch.topic != _NO_TOPIC
        }
        lately = list(on_topic.values())[:CHANGE_OF_MIND]
        if len(lately) == CHANGE_OF_MIND and len(set(lately)) == 1:
            rated = [each for each in rated if each.useful == lately[0]]
        if self.is_beyond_mutes(percept):
            rated = [each for each in rated if each.useful]
        for each in sorted(rated, key=lambda each: each.theme != theme):
            is_same = each.theme == theme
            if is_same or overlap(set(sketch.words), set(each.sketch.words)) >= ALIKE_FROM:
                return Precedent(each.time, each.origin, bool(each.useful), times * is_same)
        return Precedent(last, percept.origin, None, times) if times else None

    def nearest_rated(self, percept: Percept, *, useful: bool) -> Precedent | None:
        """Of its kind and with that verdict, the most like it; of equals, the latest."""
        theme, words = digest(percept.theme, 16), set(_read(_sketch(percept)).words)
        nearest = max(
            (each for each in self._rated(percept.kind) if each.useful == useful),
            key=lambda each: (each.theme == theme, overlap(words, set(each.sketch.words))),
            default=None,
        )
        return nearest and Precedent(nearest.time, nearest.origin, useful, nearest.theme == theme)

    def is_beyond_mutes(self, percept: Percept) -> bool:
        """Whether all that was rated not useful, of its kind, was less grave or another thing."""
        mutes = [each for each in self._rated(percept.kind) if not each.useful]
        as_grave = [each for each in mutes if each.intensity >= percept.intensity - AS_GRAVE]
        if not mutes or digest(percept.theme, 16) in {each.theme for each in as_grave}:
            return False
        return not _is_about_the_same(percept, [each.sketch for each in as_grave])

    def forget(self, forgotten: Forgotten) -> None:
        origins = self._store.rows("SELECT DISTINCT origin FROM precedents")
        self._store.write_many(
            "UPDATE precedents SET origin = ? WHERE origin = ?",
            [(new, old) for (old,) in origins if (new := forgotten.scrub_path(old)) != old],
        )
        self._ratings = {}

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM precedents WHERE time < ?", now - KEPT_FOR)
        self._ratings = {}

    def _rated(self, kind: str) -> list[_Rating]:
        """Newest first. A flood asks thousands of times."""
        if kind not in self._ratings:
            rows = self._store.rows(
                """SELECT * FROM (
                    SELECT decision, theme, sketch, time, origin, intensity, useful,
                        row_number() OVER (PARTITION BY useful ORDER BY decision DESC) AS place
                    FROM precedents WHERE kind = ? AND useful NOT NULL
                ) WHERE place <= ? ORDER BY decision DESC""",
                *(kind, _MOST_COMPARED),
            )
            self._ratings[kind] = [_Rating._make((*r[:2], _read(r[2]), *r[3:7])) for r in rows]
        return self._ratings[kind]


def _is_about_the_same(percept: Percept, muted: Sequence[_Sketch]) -> bool:
    """A rating covers its topic, short of lines that may be another matter, until there are three.

    The last word of "… for videos" is a name, like a user's, and makes no other matter.
    A line too short to have a topic covers those that begin as it does.
    """
    sketch = _read(_sketch(percept))
    things, codes = sketch.things, {digest(code, 4) for code in _CODE.findall(percept.gist)}
    muted = [each for each in muted if codes <= set(each.words)]
    ends_in_a_name = (percept.gist or percept.content).split()[-2:-1] == ["for"] and len(things) > 2
    for other in (each.things for each in muted):
        if set(other) == set(things) or (ends_in_a_name and other[:-1] == things[:-1]):
            return True
    if any(each.topic == _NO_TOPIC and each.words[:2] == sketch.words[:2] for each in muted):
        return True
    on_topic = {each for each in muted if each.topic == sketch.topic != _NO_TOPIC}
    if len(on_topic) >= CHANGE_OF_MIND:
        return True
    return bool(on_topic) and not any(_may_be_another_matter(sketch, each) for each in on_topic)


def _may_be_another_matter(new: _Sketch, rated: _Sketch) -> bool:
    """The same befalls a different thing, or the whole of it has failed where a detail had."""
    details = set(new.words) - set(new.things[:2])
    return not details or bool(details & set(rated.words) and set(new.things) - set(rated.things))


def _sketch(percept: Percept) -> bytes:
    text = percept.gist or percept.content
    terms = [term for term in steady_terms(text) if term not in ALARM_TERMS]
    terms += _CODE.findall(percept.gist)
    head = digest(about, 4) if (about := topic(text)) else _NO_TOPIC
    return head + b"".join(digest(term, 4) for term in terms[:30])


def _read(sketch: bytes) -> _Sketch:
    head, *words = (sketch[start : start + 4] for start in range(0, len(sketch), 4))
    return _Sketch(head, tuple(words))
