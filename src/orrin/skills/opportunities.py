"""Chances to write a skill. Each is put to the loop, which decides whether it is worth the work."""

from dataclasses import dataclass

from orrin.base import codec
from orrin.base.clock import HOUR, MINUTE, Clock
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import UNTIL_WOKEN, Wake
from orrin.skills.types import Draft
from orrin.values import origins
from orrin.values.payloads import Row
from orrin.values.percepts import Percept, Post, Urge

MIGRATIONS = (
    Migration(
        "skills.leads",
        """CREATE TABLE skill_leads (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL UNIQUE,
            text TEXT NOT NULL,
            draft TEXT NOT NULL,
            tries INTEGER NOT NULL DEFAULT 0,
            due REAL NOT NULL,
            decision INTEGER
        )""",
    ),
)

KIND = "skill.lead"
MOST_WAITING = 10
MOST_TRIES = 12
_LONGEST_WAIT = 6 * HOUR


@dataclass(frozen=True, slots=True)
class Opportunity:
    id: int
    draft: Draft
    """It has examples, and no source yet."""
    decision: int


class Opportunities:
    def __init__(self, store: Store, clock: Clock, post: Post, wake: Wake) -> None:
        self._store = store
        self._clock = clock
        self._post = post
        self._wake = wake

    def add(self, key: str, text: str, draft: Draft) -> None:
        """A second opportunity with one key brings the first up to date."""
        self._store.write(
            """INSERT INTO skill_leads (key, text, draft, due)
            SELECT ?1, ?2, ?3, ?4 WHERE (SELECT count(*) FROM skill_leads WHERE key != ?1) < ?5
            ON CONFLICT DO UPDATE SET text = ?2, draft = ?3""",
            *(key, text, codec.dump(draft), self._clock.time(), MOST_WAITING),
        )

    def post_due(self) -> float:
        """Post those that are due, and return the seconds until the next is.

        One that the loop passes over comes back ever later, and in the end is dropped.
        """
        now = self._clock.time()
        with self._store.transaction():
            for id_, text, tries in self._store.rows(
                "SELECT id, text, tries FROM skill_leads WHERE decision IS NULL AND due <= ?", now
            ):
                if tries >= MOST_TRIES:
                    self.drop(id_)
                    continue
                self._post(_percept(id_, text, tries, now))
                due = now + min(MINUTE * 2**tries, _LONGEST_WAIT)
                update = "UPDATE skill_leads SET tries = tries + 1, due = ? WHERE id = ?"
                self._store.write(update, due, id_)
            soonest = self._store.value("SELECT min(due) FROM skill_leads WHERE decision IS NULL")
        return UNTIL_WOKEN if soonest is None else soonest - now

    def accept(self, id_: int, decision: int) -> None:
        update = "UPDATE skill_leads SET decision = ? WHERE id = ? AND decision IS NULL"
        self._store.write(update, decision, id_)
        self._wake()

    def next_accepted(self) -> Opportunity | None:
        select = "SELECT id, draft, decision FROM skill_leads WHERE decision NOT NULL ORDER BY id"
        for id_, draft, decision in self._store.rows(select):
            return Opportunity(id_, codec.load(Draft, draft), decision)
        return None

    def drop(self, id_: int) -> None:
        self._store.write("DELETE FROM skill_leads WHERE id = ?", id_)

    def forget(self, forgotten: Forgotten) -> None:
        for id_, text, draft in self._store.rows("SELECT id, text, draft FROM skill_leads"):
            if forgotten.scrub(text + draft) != text + draft:
                self.drop(id_)


def _percept(id_: int, text: str, tries: int, now: float) -> Percept:
    """Not a matter for the user, but surprising enough to be thought about."""
    return Percept(
        kind=KIND,
        text=text,
        origin=origins.ORRIN,
        theme=f"{KIND}:{id_}:{tries}",
        time=now,
        intensity=0.3,
        surprise=0.4,
        payload=Row(id_),
        urge=Urge.EXAMINE,
    )
