"""The watched paths, and the last known state of each file in them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from orrin.errors import InputError, NotFoundError
from orrin.perception.files import rules
from orrin.perception.files.changes import Change, Verb
from orrin.perception.files.survey import Stamp, Survey, survey
from orrin.perception.hints import Hints
from orrin.perception.troubles import Troubles
from orrin.store import Migration, Store
from orrin.text.display import printable
from orrin.values.reports import Watch

MIGRATIONS = (
    Migration(
        "perception.watches",
        """CREATE TABLE watches (path TEXT PRIMARY KEY) WITHOUT ROWID;
        CREATE TABLE files (
            path TEXT PRIMARY KEY,
            root TEXT NOT NULL REFERENCES watches,
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,
            inode INTEGER NOT NULL,
            device INTEGER NOT NULL
        ) WITHOUT ROWID;
        CREATE INDEX files_by_root ON files (root)""",
    ),
)

Reader = Callable[[Change], None]
"""Told of a change to a file, in the transaction that records the change."""


class Watches:
    """Where watched paths overlap, a file belongs to the deepest."""

    def __init__(
        self,
        store: Store,
        home: Path,
        troubles: Troubles,
        hints: Hints,
        readers: Mapping[rules.Role, Reader],
        listeners: Sequence[Reader],
    ) -> None:
        self._store = store
        self._home = home
        self._troubles = troubles
        self._hints = hints
        self._readers = readers
        self._listeners = listeners

    def add(self, path: Path) -> str:
        """Take stock before returning, so that whatever is written afterwards counts as new."""
        root = self._checked(path)
        if root in self.roots():
            return root
        found = self.survey(root)
        with self._store.transaction():
            self._store.write("INSERT OR IGNORE INTO watches VALUES (?)", root)
            self._store.write(
                """UPDATE files SET root = ?1 WHERE length(root) < length(?1)
                AND (path = ?1 OR substr(path, 1, length(?2)) = ?2)""",
                root,
                os.path.join(root, ""),
            )
            new = sorted(found.files.keys() - self.stamps(root).keys())
            self.record(root, [Change(Verb.FOUND, file, found.files[file]) for file in new])
        self._hints.add([root])
        return root

    def remove(self, path: Path) -> str:
        """What was read from it goes too, unless a wider watch still covers it."""
        root = os.path.realpath(path.expanduser())
        with self._store.transaction():
            if printable(root) != root or root not in self.roots():
                raise NotFoundError(f"{root} is not being watched")
            wider = [other for other in self.roots() if Path(other) in Path(root).parents]
            if wider:
                self._store.write("UPDATE files SET root = ? WHERE root = ?", wider[-1], root)
            self.record(root, [Change(Verb.DROPPED, *file) for file in self.stamps(root).items()])
            self._store.write("DELETE FROM watches WHERE path = ?", root)
            self._troubles.forget(root)
        self._hints.add([root, *wider])
        return root

    def roots(self) -> list[str]:
        return [path for (path,) in self._store.rows("SELECT path FROM watches ORDER BY path")]

    def report(self) -> list[Watch]:
        counts = dict(self._store.rows("SELECT root, count(*) FROM files GROUP BY root"))
        return [Watch(r, counts.get(r, 0), self._troubles.under(r)) for r in self.roots()]

    def survey(self, root: str) -> Survey:
        return survey(root, excluded={str(self._home), *self.roots()})

    def stamps(self, root: str, paths: Iterable[str] | None = None) -> dict[str, Stamp]:
        select = "SELECT path, size, modified, inode, device FROM files WHERE root = ?"
        if paths is None:
            rows = self._store.rows(select, root)
        else:
            rows = [r for p in paths for r in self._store.rows(f"{select} AND path = ?", root, p)]
        return {path: Stamp(*stamp) for path, *stamp in rows}

    def record(self, root: str, changes: Sequence[Change]) -> None:
        """The writes are lazy, or a busy log would cost a commit for each line."""
        delete = "DELETE FROM files WHERE path = ?"
        upsert = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)"
        with self._store.transaction():
            for change in _split_role_changes(changes):
                if change.verb in (Verb.DELETED, Verb.DROPPED, Verb.MOVED):
                    self._store.write(delete, change.moved_from or change.path, lazy=True)
                if change.verb not in (Verb.DELETED, Verb.DROPPED):
                    self._store.write(upsert, change.path, root, *change.stamp, lazy=True)
                self._readers[rules.role_of(change.path)](change)
            for change in changes:
                for listener in self._listeners:
                    listener(change)

    def _checked(self, path: Path) -> str:
        given = os.path.expanduser(path)
        if printable(given) != given:
            raise InputError(f"cannot watch {given}: its name is not plain text")
        root = os.path.realpath(given)
        if root in self.roots():
            return root  # even if it is missing just now
        if not os.path.exists(root):
            raise InputError(f"cannot watch {root}: there is no such file or folder")
        if not (os.path.isfile(root) or os.path.isdir(root)):
            raise InputError(f"cannot watch {root}: it is neither a file nor a folder")
        if Path(root).is_relative_to(self._home):
            raise InputError(f"cannot watch {root}: it is in Orrin's own home")
        if rules.holds_secrets(root) or rules.holds_secrets(given):
            raise InputError(f"cannot watch {root}: Orrin never reads keys or credentials")
        return root


def _split_role_changes(changes: Iterable[Change]) -> Iterable[Change]:
    """A rename that turns a document into a log, or back, concerns two readers."""
    for change in changes:
        if change.moved_from and rules.role_of(change.moved_from) != rules.role_of(change.path):
            yield Change(Verb.DROPPED, change.moved_from, change.stamp)
            yield Change(Verb.FOUND, change.path, change.stamp)
        else:
            yield change
