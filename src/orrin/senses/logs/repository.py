"""What is stored about each log: the place reached in it, and the patterns it has shown."""

import json
import os
from collections.abc import Iterable
from math import isfinite

from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.hashing import digest
from orrin.senses.files.changes import Change, Verb
from orrin.senses.hints import Hints
from orrin.senses.logs import tail
from orrin.senses.logs.events import Event
from orrin.senses.logs.history import LogHistory
from orrin.senses.logs.patterns import Pattern
from orrin.senses.logs.rotations import family_of
from orrin.senses.logs.silence import due_time
from orrin.senses.unreadable import UnreadablePaths
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "perception.logs",
        """CREATE TABLE logs (
            path TEXT PRIMARY KEY, cursor TEXT NOT NULL, event TEXT
        ) WITHOUT ROWID;
        CREATE TABLE log_patterns (
            family TEXT NOT NULL,
            id TEXT NOT NULL,
            last_seen REAL NOT NULL,
            due REAL,
            pattern TEXT NOT NULL,
            UNIQUE (family, id)
        );
        CREATE INDEX log_patterns_due ON log_patterns (due) WHERE due NOT NULL""",
    ),
    Migration(
        "senses.log_runs",
        """UPDATE log_patterns SET pattern = replace(
            replace(pattern, ',"spell":', ',"run":'), ',"longest_spell":', ',"longest_run":'
        )""",
    ),
    Migration("senses.logs_forgotten", "CREATE TABLE logs_forgotten (family BLOB PRIMARY KEY)"),
)

KEPT_AFTER_LOG_FOR = 90 * DAY


class LogRepository:
    """Writes are lazy. Lines read again after a crash meet the patterns as they were then."""

    def __init__(self, store: Store, troubles: UnreadablePaths, hints: Hints) -> None:
        self._store = store
        self._troubles = troubles
        self._hints = hints
        self.history = LogHistory(store)
        self.erasures = 0
        """Counts the times that what the sensor holds in memory has had to go."""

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
        if change.verb is Verb.FOUND or (change.verb is Verb.CREATED and self._is_old(change.path)):
            cursor = self._after_history(change)
        self._store.write(
            "INSERT OR IGNORE INTO logs VALUES (?, ?, NULL)", change.path, codec.dump(cursor)
        )
        self._hints.add([change.path])

    def drop(self, path: str) -> None:
        self._store.write("DELETE FROM logs WHERE path = ?", path)
        self._troubles.forget(origins.of_log(path))

    def unlearn(self, family: str) -> None:
        self._store.write("DELETE FROM log_patterns WHERE family = ?", family)
        self.history.drop(family)
        self.erasures += 1

    def _after_history(self, change: Change) -> tail.Cursor:
        """The past of a log that held something forgotten is not read again."""
        path, size = change.path, change.signature.size
        if self._store.value("SELECT 1 FROM logs_forgotten WHERE family = ?", _hashed(path)):
            return tail.start_after(path, size, history=0)
        if not self.cursor(path):
            self.history.drop(path)
        return tail.start_after(path, size)

    def _is_old(self, path: str) -> bool:
        """Whether a file that has just appeared is a known log rotated, or an old one moved in."""
        folder, name = os.path.split(path)
        stems = (os.path.join(folder, name[:end]) for end in range(1, len(name)))
        namesakes = self._store.rows(
            "SELECT cursor FROM logs WHERE path IN (SELECT value FROM json_each(?))",
            json.dumps([stem + os.path.splitext(name)[1] for stem in stems]),
        )
        cursors = (codec.load(tail.Cursor, saved) for (saved,) in namesakes)
        return tail.was_moved_in(path) or any(tail.has_read(path, each) for each in cursors)

    def expire(self, now: float) -> None:
        """Forget the patterns of logs that are long gone."""
        self.history.expire(now)
        self._store.write(
            """DELETE FROM log_patterns WHERE last_seen < ?
            AND family NOT IN (SELECT value FROM json_each(?))""",
            now - KEPT_AFTER_LOG_FOR,
            json.dumps([family_of(path) for path in self.paths()]),
        )

    def forget(self, forgotten: Forgotten) -> None:
        """A pattern that quotes it goes, and will be new if its line ever comes again."""
        select = "SELECT rowid, family, pattern FROM log_patterns"
        for row, family, saved in self._store.rows(select):
            pattern = codec.load(Pattern, saved)
            texts = (pattern.example, " ".join(pattern.template[1:]))
            is_named = forgotten.scrub_path(family) != family
            if is_named or any(forgotten.scrub(text) != text for text in texts):
                self._store.write("DELETE FROM log_patterns WHERE rowid = ?", row)
                self._store.write(
                    "INSERT OR IGNORE INTO logs_forgotten VALUES (?)", _hashed(family)
                )
        self.erasures += 1
        for log in self.history.forget(forgotten):
            self._store.write("INSERT OR IGNORE INTO logs_forgotten VALUES (?)", _hashed(log))
        for path in self.paths():
            event = self.event(path)
            event.line = forgotten.scrub(event.line)
            self._store.write("UPDATE logs SET event = ? WHERE path = ?", codec.dump(event), path)

    def paths(self) -> list[str]:
        return [path for (path,) in self._store.rows("SELECT path FROM logs")]

    def has_logs(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM logs LIMIT 1"))

    def cursor(self, path: str) -> tail.Cursor | None:
        saved = self._store.value("SELECT cursor FROM logs WHERE path = ?", path)
        return codec.load(tail.Cursor, saved) if saved else None

    def event(self, path: str) -> Event:
        saved = self._store.value("SELECT event FROM logs WHERE path = ?", path)
        return codec.load(Event, saved) if saved else Event()

    def move_cursor(self, path: str, cursor: tail.Cursor, event: Event) -> None:
        self._store.write(
            "UPDATE logs SET cursor = ?, event = ? WHERE path = ?",
            *(codec.dump(cursor), codec.dump(event), path),
            lazy=True,
        )

    def patterns(self, family: str) -> list[Pattern]:
        select = "SELECT pattern FROM log_patterns WHERE family = ? ORDER BY rowid"
        return [codec.load(Pattern, saved) for (saved,) in self._store.rows(select, family)]

    def overdue_families(self, running: float) -> list[str]:
        # With DISTINCT, SQLite would read every pattern instead of using the index.
        select = "SELECT family FROM log_patterns WHERE due <= ?"
        return sorted({family for (family,) in self._store.rows(select, running)})

    def save(self, family: str, seen: Iterable[Pattern], forgotten: Iterable[Pattern]) -> None:
        def row(pattern: Pattern) -> tuple[object, ...]:
            due = due_time(pattern)
            due_or_null = due if isfinite(due) else None
            return family, pattern.id, pattern.last_seen, due_or_null, codec.dump(pattern)

        self._store.write_many(
            """INSERT INTO log_patterns VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET last_seen = excluded.last_seen, due = excluded.due, pattern = excluded.pattern""",
            map(row, seen),
            lazy=True,
        )
        self._store.write_many(
            "DELETE FROM log_patterns WHERE family = ? AND id = ?",
            [(family, pattern.id) for pattern in forgotten],
            lazy=True,
        )


def _hashed(path: str) -> bytes:
    return digest(family_of(path), 8)
