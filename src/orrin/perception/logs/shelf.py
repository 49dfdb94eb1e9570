"""What is stored about each log: the place reached in it, and the patterns it has shown."""

import json
import os
import re
from collections.abc import Iterable

from orrin.clock import DAY
from orrin.perception.files.changes import Change, Verb
from orrin.perception.hints import Hints
from orrin.perception.logs import tail
from orrin.perception.logs.patterns import Pattern
from orrin.perception.troubles import Troubles
from orrin.store import Migration, Store
from orrin.values import codec, origins

MIGRATIONS = (
    Migration(
        "perception.logs",
        """CREATE TABLE logs (path TEXT PRIMARY KEY, cursor TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE log_patterns (
            family TEXT NOT NULL,
            template TEXT NOT NULL,
            count INTEGER NOT NULL,
            last_seen REAL NOT NULL,
            PRIMARY KEY (family, template)
        ) WITHOUT ROWID""",
    ),
)

KEPT_AFTER_LOG_FOR = 90 * DAY
_EDITION = re.compile(r"[._-]?\d+|[._-](?:old|bak)\b")


def family_of(path: str) -> str:
    """Dated and numbered editions of one log share what was learned.

    >>> family_of("/logs/app-2027-03-01.log"), family_of("/logs/app.old.log")
    ('/logs/app.log', '/logs/app.log')
    """
    folder, name = os.path.split(path)
    return os.path.join(folder, _EDITION.sub("", name))


class LogShelf:
    """Writes are lazy. Lines read again after a crash meet the patterns as they were then."""

    def __init__(self, store: Store, troubles: Troubles, hints: Hints) -> None:
        self._store = store
        self._troubles = troubles
        self._hints = hints

    def on_change(self, change: Change) -> None:
        """A deleted log keeps its cursor, since its last lines may be in a rotated file."""
        if change.verb is Verb.DROPPED:
            self.drop(change.path)
            return
        if change.verb is Verb.MOVED:
            self._store.write(
                "UPDATE OR REPLACE logs SET path = ? WHERE path = ?", change.path, change.moved_from
            )
        cursor = tail.Cursor()
        if change.verb is Verb.FOUND:
            cursor = tail.start_after(change.path, change.stamp.size)
        self._store.write(
            "INSERT OR IGNORE INTO logs VALUES (?, ?)", change.path, codec.dump(cursor)
        )
        self._hints.add([change.path])

    def drop(self, path: str) -> None:
        self._store.write("DELETE FROM logs WHERE path = ?", path)
        self._troubles.forget(origins.of_log(path))

    def expire(self, now: float) -> None:
        """Forget the patterns of logs that are long gone."""
        self._store.write(
            """DELETE FROM log_patterns WHERE last_seen < ?
            AND family NOT IN (SELECT value FROM json_each(?))""",
            now - KEPT_AFTER_LOG_FOR,
            json.dumps([family_of(path) for path in self.paths()]),
        )

    def paths(self) -> list[str]:
        return [path for (path,) in self._store.rows("SELECT path FROM logs")]

    def cursor(self, path: str) -> tail.Cursor | None:
        saved = self._store.value("SELECT cursor FROM logs WHERE path = ?", path)
        return codec.load(tail.Cursor, saved) if saved else None

    def move_cursor(self, path: str, cursor: tail.Cursor) -> None:
        self._store.write(
            "UPDATE logs SET cursor = ? WHERE path = ?", codec.dump(cursor), path, lazy=True
        )

    def patterns(self, family: str) -> list[Pattern]:
        rows = self._store.rows(
            "SELECT template, count, last_seen FROM log_patterns WHERE family = ? ORDER BY 3",
            family,
        )
        return [Pattern(tuple(template.split()), *rest) for template, *rest in rows]

    def save(self, family: str, seen: Iterable[Pattern], forgotten: Iterable[Pattern]) -> None:
        self._store.write_many(
            "INSERT OR REPLACE INTO log_patterns VALUES (?, ?, ?, ?)",
            [(family, pattern.key, pattern.count, pattern.last_seen) for pattern in seen],
            lazy=True,
        )
        self._store.write_many(
            "DELETE FROM log_patterns WHERE family = ? AND template = ?",
            [(family, pattern.key) for pattern in forgotten],
            lazy=True,
        )
