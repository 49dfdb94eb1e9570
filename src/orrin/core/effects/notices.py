"""Notices: those that interrupted the user, and those that were held back."""

from dataclasses import replace
from math import inf
from typing import Any

from orrin.base.clock import DAY, Clock
from orrin.base.errors import NotFoundError
from orrin.base.ids import is_id
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.values.origins import MARK
from orrin.values.reports import Notice

MIGRATIONS = (
    Migration(
        "effects.notices",
        """CREATE TABLE notices (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            time REAL NOT NULL,
            text TEXT NOT NULL,
            decision INTEGER NOT NULL,
            held INTEGER NOT NULL,
            useful INTEGER
        );
        CREATE INDEX notices_by_held ON notices (held, id)""",
    ),
    Migration(
        "core.notices_incident",
        """ALTER TABLE notices ADD COLUMN incident INTEGER;
        CREATE INDEX notices_by_incident ON notices (incident) WHERE incident NOT NULL""",
    ),
)

KEPT_FOR = 400 * DAY
HELD_FOR = 30 * DAY
_SELECT = "SELECT id, time, text, decision, held, useful, incident FROM notices"


class Notices:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def add(self, text: str, decision: int, *, held: bool, incident: int | None = None) -> int:
        return int(
            self._store.write(
                "INSERT INTO notices VALUES (NULL, ?, ?, ?, ?, NULL, ?) RETURNING id",
                *(self._clock.time(), text, decision, held, incident),
            )
        )

    def all(self, *, held: bool = False, after: int = 0) -> list[Notice]:
        rows = self._store.rows(f"{_SELECT} WHERE held = ? AND id > ? ORDER BY id", held, after)
        return [self._notice(*row) for row in rows]

    def last_id(self) -> int:
        return int(self._store.value("SELECT coalesce(max(id), 0) FROM notices"))

    def latest(self, limit: int, *, held: bool) -> list[Notice]:
        """Newest first."""
        rows = self._store.rows(f"{_SELECT} WHERE held = ? ORDER BY id DESC LIMIT ?", held, limit)
        return [self._notice(*row) for row in rows]

    def get(self, id_: int) -> Notice:
        rows = self._store.rows(f"{_SELECT} WHERE id = ?", id_) if is_id(id_) else []
        if not rows:
            raise NotFoundError(f"there is no notice {id_}")
        return self._notice(*rows[0])

    def count(self, since: float = -inf, *, held: bool) -> int:
        count = "SELECT count(*) FROM notices WHERE held = ? AND time > ?"
        return int(self._store.value(count, held, since))

    def rate(self, id_: int, *, useful: bool | None) -> Notice:
        notice = self.get(id_)
        self._store.write("UPDATE notices SET useful = ? WHERE id = ?", useful, id_)
        return replace(notice, useful=useful)

    def link(self, decision: int, incident: int, *, since: float) -> None:
        """What was told as a new error has turned out to be an incident's opening."""
        unlinked = "SELECT id FROM notices WHERE decision = ? AND time >= ? AND incident IS NULL"
        for (id_,) in self._store.rows(unlinked, decision, since):
            self._store.write("UPDATE notices SET incident = ? WHERE id = ?", incident, id_)

    def of_incident(self, incident: int) -> list[Notice]:
        rows = self._store.rows(f"{_SELECT} WHERE incident = ? ORDER BY id", incident)
        return [self._notice(*row) for row in rows]

    def first_told_of(self, incident: int) -> int | None:
        first = "SELECT min(id) FROM notices WHERE incident = ? AND NOT held"
        id_: int | None = self._store.value(first, incident)
        return id_

    def has_told_of(self, incident: int) -> bool:
        return self.first_told_of(incident) is not None

    def latest_ratings(self, limit: int) -> list[bool]:
        rows = self._store.rows(
            "SELECT useful FROM notices WHERE NOT held ORDER BY id DESC LIMIT ?", limit
        )
        return [bool(useful) for (useful,) in rows if useful is not None]

    def forget(self, forgotten: Forgotten) -> None:
        def blank(text: str) -> str:
            """An LLM puts things in other words, which a search for quotations would miss."""
            return forgotten.scrub(text) if text.startswith(MARK) else forgotten.unquote(text)

        self._store.rewrite("notices", "text", blank)

    def expire(self, now: float) -> None:
        self._store.write(
            "DELETE FROM notices WHERE time < iif(held, ?, ?)", now - HELD_FOR, now - KEPT_FOR
        )

    def _notice(self, *row: Any) -> Notice:
        id_, time, text, decision, held, useful, incident = row
        return Notice(
            id=id_,
            time=self._clock.local(time),
            text=text,
            decision=decision,
            held=bool(held),
            useful=None if useful is None else bool(useful),
            incident=incident,
        )
