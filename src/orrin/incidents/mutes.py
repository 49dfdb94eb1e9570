"""What the user has asked not to be interrupted for. It is held, and so can still be read."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress

from orrin.base.clock import Clock
from orrin.base.errors import InputError, NotFoundError
from orrin.base.ids import is_id
from orrin.base.store import Migration, Store
from orrin.base.text.display import printable
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import mask_secrets
from orrin.base.text.words import words
from orrin.goals.timing.resolve import resolve
from orrin.incidents.types import Mute
from orrin.values import origins
from orrin.values.percepts import Percept

MIGRATIONS = (
    Migration(
        "incidents.mutes",
        """CREATE TABLE mutes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            words TEXT NOT NULL,
            source TEXT NOT NULL,
            until REAL
        )""",
    ),
)

MOST_MUTES = 200
LONGEST = 500


class Mutes:
    def __init__(self, store: Store, clock: Clock, sources: Callable[[], Iterable[str]]) -> None:
        self._store = store
        self._clock = clock
        self._sources = sources

    def all(self) -> list[Mute]:
        rows = self._store.rows(
            "SELECT * FROM mutes WHERE until IS NULL OR until > ? ORDER BY id", self._clock.time()
        )
        local = self._clock.local
        return [
            Mute(id_, text, source, until and local(until)) for id_, text, source, until in rows
        ]

    def add(self, subject: str, source: str, length: str) -> Mute:
        subject, source = (mask_secrets(printable(each.strip())) for each in (subject, source))
        if subject and not words(subject):
            raise InputError("there are no words in that to mute")
        if not (subject or source or length):
            raise InputError("name some words or a source, or say for how long to mute everything")
        if len(subject + source) > LONGEST or len(self.all()) >= MOST_MUTES:
            raise InputError(f"there may be {MOST_MUTES} mutes, of {LONGEST} characters each")
        if source and not (
            os.path.exists(source) or any(_names(source, s) for s in self._sources())
        ):
            raise InputError(f"no log, folder or check is called “{source}”")
        until = self._end_of(length) if length else None
        insert = "INSERT INTO mutes VALUES (NULL, ?, ?, ?) RETURNING id"
        id_ = int(self._store.write(insert, subject, source, until))
        return Mute(id_, subject, source, self._clock.local(until) if until else None)

    def remove(self, id_: int) -> None:
        if not (
            is_id(id_) and self._store.write("DELETE FROM mutes WHERE id = ? RETURNING id", id_)
        ):
            raise NotFoundError(f"there is no mute {id_}")

    def covering(self, percept: Percept) -> int | None:
        """A mute's id. Reminders, watches and safety alerts are obligations, and have none."""
        mutes = self.all() if percept.duty is None else ()
        return next((mute.id for mute in mutes if _covers(mute, percept)), None)

    def forget(self, forgotten: Forgotten) -> None:
        for mute in self.all():
            if forgotten.scrub(mute.words) != mute.words:
                self.remove(mute.id)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM mutes WHERE until <= ?", now)

    def _end_of(self, length: str) -> float:
        now = self._clock.now()
        assert now.tzinfo
        with suppress(InputError):
            schedule = resolve([f"in {length}"], now)
            if end := schedule.next_after(now.timestamp(), now.tzinfo):
                return end
        raise InputError(f"“{printable(length)}” is no length of time: try “30 minutes”")


def _covers(mute: Mute, percept: Percept) -> bool:
    is_its_source = not mute.source or _names(
        mute.source, origins.place(percept.origin) or percept.origin
    )
    return is_its_source and set(words(mute.words)) <= set(words(percept.text))


def _names(source: str, place: str) -> bool:
    is_within = place.startswith(os.path.join(source, ""))
    return is_within or source.casefold() in (place.casefold(), os.path.basename(place).casefold())
