"""The stored checks, each with how it last stood."""

from dataclasses import replace

from orrin.base import codec
from orrin.base.errors import InputError, NotFoundError
from orrin.base.store import Migration, Store
from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.hashing import digest
from orrin.checks.model import Check, Status

MIGRATIONS = (
    Migration(
        "checks.checks",
        """CREATE TABLE checks (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE COLLATE NOCASE,
            setting TEXT NOT NULL,
            state TEXT NOT NULL,
            ping BLOB UNIQUE
        )""",
    ),
)

MOST_CHECKS = 500


class CheckRepository:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.changes = 0
        """Counts the changes to the checks themselves, for those who keep a copy."""

    def all(self) -> list[Check]:
        return self._select("true")

    def find(self, key: str) -> Check | None:
        """By its id, its name or its target."""
        key = key.strip()
        named = self._select("name = ?1 OR CAST(id AS TEXT) = ?1", key)
        aimed = named or self._select("setting ->> 'target' = ? COLLATE NOCASE", key.rstrip("/"))
        return next(iter(aimed), None)

    def get(self, key: str) -> Check:
        if not (found := self.find(key)):
            raise NotFoundError(f"there is no check “{shorten(key, 80)}”")
        return found

    def pinged_by(self, secret: str) -> Check | None:
        return next(iter(self._select("ping = ?", digest(secret, 32))), None)

    def add(self, check: Check) -> Check:
        if self._select("name = ?", check.name):
            raise InputError(f"there is a check called “{check.name}” already")
        if self._store.value("SELECT count(*) FROM checks") >= MOST_CHECKS:
            raise InputError(f"there may be {MOST_CHECKS} checks at most")
        status = Status(since=check.created, last_passed=check.created)
        insert = "INSERT INTO checks VALUES (NULL, ?, ?, ?, NULL) RETURNING id"
        id_ = self._store.write(insert, check.name, codec.dump(check), codec.dump(status))
        self.changes += 1
        return replace(check, id=id_)

    def change(self, check: Check) -> None:
        self._store.write("UPDATE checks SET setting = ? WHERE id = ?", codec.dump(check), check.id)
        self.changes += 1

    def set_ping(self, check: Check, secret: str) -> None:
        self._store.write("UPDATE checks SET ping = ? WHERE id = ?", digest(secret, 32), check.id)

    def remove(self, check: Check) -> None:
        self._store.write("DELETE FROM checks WHERE id = ?", check.id)
        self.changes += 1

    def status(self, check: Check) -> Status | None:
        """None once it has been removed."""
        saved = self._store.value("SELECT state FROM checks WHERE id = ?", check.id)
        return codec.load(Status, saved) if saved else None

    def save(self, check: Check, status: Status, *, lazy: bool = False) -> None:
        update = "UPDATE checks SET state = ? WHERE id = ?"
        self._store.write(update, codec.dump(status), check.id, lazy=lazy)

    def forget(self, forgotten: Forgotten) -> None:
        """A check is a standing order, as a watched path is, so only what it found is blanked."""
        for check in self.all():
            if (status := self.status(check)) and (
                blank := forgotten.scrub(status.detail)
            ) != status.detail:
                self.save(check, replace(status, detail=blank))
        self.changes += 1

    def _select(self, clause: str, *parameters: object) -> list[Check]:
        select = f"SELECT id, setting FROM checks WHERE {clause} ORDER BY id"
        rows = self._store.rows(select, *parameters)
        return [replace(codec.load(Check, saved), id=id_) for id_, saved in rows]
