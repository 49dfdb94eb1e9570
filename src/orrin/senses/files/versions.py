"""What changed in a watched file of settings or code. Its last version is kept, masked."""

import os
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from itertools import islice

from orrin.base.clock import DAY, Clock, VirtualClock
from orrin.base.errors import InputError
from orrin.base.store import Migration, Store
from orrin.base.text.decoding import decode
from orrin.base.text.display import printable
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.paths import open_regular
from orrin.base.text.secrets import mask_secrets
from orrin.base.worker import UNTIL_WOKEN, Wake, Worker
from orrin.senses.files.changes import Change, Verb

MIGRATIONS = (
    Migration(
        "senses.file_versions",
        """CREATE TABLE file_versions (
            path TEXT NOT NULL UNIQUE,
            text TEXT,
            size INTEGER NOT NULL DEFAULT 0,
            changed REAL NOT NULL DEFAULT 0,
            is_due INTEGER NOT NULL,
            is_barred INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX file_versions_due ON file_versions (is_due) WHERE is_due;
        CREATE INDEX file_versions_by_age ON file_versions (changed, size);
        CREATE TABLE file_diffs (path TEXT NOT NULL, time REAL NOT NULL, diff TEXT NOT NULL)""",
    ),
)

LARGEST, LARGEST_TOTAL = 64 << 10, 4 << 20
"""Bytes. Source code may fill only half of the total before it has been seen to change."""

MOST_DIFFS, LONGEST_DIFF, KEPT_FOR = 500, 60, 35 * DAY

_SETTINGS = (
    *(".conf", ".cnf", ".cfg", ".ini", ".toml", ".yaml", ".yml", ".json", ".xml", ".properties"),
    *(".service", ".timer"),
)
_CODE = (".py", ".js", ".ts", ".rb", ".php", ".go", ".rs", ".java", ".sh", ".sql", ".lua", ".pl")
_AT_ONCE = 20


@dataclass(frozen=True, slots=True)
class Diff:
    path: str
    time: float
    lines: tuple[str, ...]
    """As in a unified diff, without its header."""


class Versions(Worker):
    def __init__(self, store: Store, clock: Clock, wake: Wake) -> None:
        self._store = store
        self._clock = clock
        self._wake = wake

    def diffs(self, since: float = 0.0) -> list[Diff]:
        """Newest first."""
        select = "SELECT * FROM file_diffs WHERE time >= ? ORDER BY time DESC, rowid DESC"
        rows = self._store.rows(select, since)
        return [Diff(path, time, tuple(diff.split("\n"))) for path, time, diff in rows]

    def on_change(self, change: Change) -> None:
        store, path = self._store, change.path
        if not path.lower().endswith((*_SETTINGS, *_CODE)) and os.path.splitext(path)[1]:
            return
        if change.verb in (Verb.DELETED, Verb.DROPPED) or change.moved_from:
            gone = change.moved_from or path
            store.write("DELETE FROM file_versions WHERE path = ? AND NOT is_barred", gone)
            store.write("DELETE FROM file_diffs WHERE path = ?", gone)
        if change.verb not in (Verb.DELETED, Verb.DROPPED) and change.signature.size <= LARGEST:
            store.write(
                """INSERT INTO file_versions (path, changed, is_due) VALUES (?, ?, 1) ON CONFLICT
                DO UPDATE SET is_due = NOT is_barred, changed = excluded.changed""",
                *(path, self._clock.time() * (change.verb is Verb.CHANGED)),
                lazy=True,
            )
            self._wake()

    def step(self) -> float:
        select = "SELECT path, text, changed FROM file_versions WHERE is_due LIMIT ?"
        due = self._store.rows(select, _AT_ONCE)
        total = self._store.value("SELECT total(size) FROM file_versions") if due else 0
        for path, before, changed in due:
            room = LARGEST_TOTAL / (2 if path.lower().endswith(_CODE) else 1)
            if changed or total < room:
                self._read(path, before, changed)
            else:
                self._store.write("DELETE FROM file_versions WHERE path = ?", path, lazy=True)
        return 0.0 if due else UNTIL_WOKEN

    def forget(self, forgotten: Forgotten) -> None:
        """The file may still hold it, so no version of that file is kept from then on."""
        store = self._store
        texts = "SELECT path, text FROM file_versions UNION ALL SELECT path, diff FROM file_diffs"
        for path, text in store.rows(texts):
            if forgotten.scrub_path(path) != path:
                store.write("DELETE FROM file_versions WHERE path = ?", path)
            elif text and forgotten.scrub(text) != text:
                bar = "text = NULL, size = 0, is_due = 0, is_barred = 1"
                store.write(f"UPDATE file_versions SET {bar} WHERE path = ?", path)
            else:
                continue
            store.write("DELETE FROM file_diffs WHERE path = ?", path)

    def expire(self, now: float) -> None:
        self._store.write(
            """DELETE FROM file_versions WHERE NOT is_barred AND rowid IN (SELECT id FROM (
                SELECT rowid AS id, sum(size) OVER (ORDER BY changed DESC, rowid) AS total
                FROM file_versions
            ) WHERE total > ?)""",
            LARGEST_TOTAL,
        )
        self._store.write(
            """DELETE FROM file_diffs
            WHERE time < ? OR rowid <= (SELECT max(rowid) FROM file_diffs) - ?""",
            *(now - KEPT_FOR, MOST_DIFFS),
        )

    def _read(self, path: str, before: str | None, changed: float) -> None:
        text, time = None, changed
        with suppress(OSError, InputError), open_regular(path) as file:
            text = printable(mask_secrets(decode(file.read(LARGEST)).replace("\r\n", "\n")))
            if not isinstance(self._clock, VirtualClock):  # Orrin may have been closed
                time = min(time, os.fstat(file.fileno()).st_ctime)
        if before and text == "":  # it is being written
            text = before
        with self._store.transaction():
            is_kept = self._store.write(
                """UPDATE file_versions SET text = ?, size = ?, is_due = changed != ?
                WHERE path = ? AND NOT is_barred RETURNING 1""",
                *(text, max(len(text or ""), 1000), changed, path),
                lazy=True,
            )
            if is_kept and before is not None and text is not None and text != before:
                diff = unified_diff(before.split("\n"), text.split("\n"), n=1, lineterm="")
                lines = "\n".join(line[:300] for line in islice(diff, 2, LONGEST_DIFF + 2))
                self._store.write("INSERT INTO file_diffs VALUES (?, ?, ?)", path, time, lines)
