"""The watched paths, and the last known state of each file in them."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from orrin.base.answering import refuse_from_channel
from orrin.base.errors import InputError, NotFoundError
from orrin.base.store import Migration, Store
from orrin.base.text.display import printable
from orrin.senses.files import rules
from orrin.senses.files.changes import Change, Verb
from orrin.senses.files.ignores import Ignores
from orrin.senses.files.roles import role_by_content
from orrin.senses.files.rules import Role
from orrin.senses.files.survey import Signature, Survey, survey
from orrin.senses.hints import Hints
from orrin.senses.unreadable import UnreadablePaths
from orrin.values.reports import Watch

MIGRATIONS = (
    Migration(
        "perception.watches",
        """CREATE TABLE watches (path TEXT PRIMARY KEY, link TEXT) WITHOUT ROWID;
        CREATE TABLE files (
            path TEXT PRIMARY KEY,
            root TEXT NOT NULL REFERENCES watches,
            role TEXT NOT NULL,
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,
            inode INTEGER NOT NULL,
            device INTEGER NOT NULL
        ) WITHOUT ROWID;
        CREATE INDEX files_by_root ON files (root)""",
    ),
    Migration(
        "perception.stocktaking",
        "ALTER TABLE watches ADD COLUMN is_partial INTEGER NOT NULL DEFAULT 0",
    ),
)

BATCH = 200
"""Changes recorded in one transaction, which is how long a reply may have to wait."""

_PAGE = 2000
_SIGNATURES = "SELECT path, size, modified, inode, device FROM files WHERE root = ?"
_AFTER_SEPARATOR = chr(ord(os.sep) + 1)
_AFTER_ALL = "\U0010ffff"

T = TypeVar("T")

Reader = Callable[[Change], None]
"""Told of a change to a file, in the transaction that records the change."""


class Watches:
    """Where watched paths overlap, a file belongs to the deepest.

    A large folder is added or removed in batches, and meanwhile its record is partial. If a crash
    leaves it so, the files that the record lacks are not new.
    """

    def __init__(
        self,
        store: Store,
        home: Path,
        troubles: UnreadablePaths,
        hints: Hints,
        readers: Mapping[Role, Reader],
        yield_to_replies: Callable[[], None],
    ) -> None:
        self.listeners: list[Reader] = []
        """Besides its reader, each is told of every change to a file that is not a log."""
        self.removal_listeners: list[Callable[[], None]] = []
        self._store = store
        self._home = home
        self._troubles = troubles
        self._hints = hints
        self._readers = readers
        self._yield_to_replies = yield_to_replies
        self._in_hand: set[str] = set()

    def add(self, path: Path, verb: Verb = Verb.FOUND) -> str:
        """Take stock before returning, so that whatever is written afterwards counts as new."""
        refuse_from_channel("watch a new path")
        root = self._checked(path)
        if self.is_open(root):
            return root
        given = os.path.abspath(os.path.expanduser(path))
        link = given if os.path.islink(given) and os.path.isfile(root) else None
        found = self.survey(root)
        with self._taking_in_hand(root):
            with self._store.transaction():
                self._store.write("INSERT OR IGNORE INTO watches VALUES (?, ?, 1)", root, link)
                self._store.write(
                    """UPDATE files SET root = ?1 WHERE length(root) < length(?1)
                    AND (path = ?1 OR substr(path, 1, length(?2)) = ?2)""",
                    root,
                    os.path.join(root, ""),
                )
            known = self.signatures(root)
            new = sorted(file for file in found.files if file not in known)
            for batch in self.batches(new):
                self.record(root, [Change(verb, file, found.files[file]) for file in batch])
            self.mark_whole(root)
            if found.folders:
                self._troubles.update(root, found.unreadable)
        self._hints.add(filter(self._troubles.under, self.roots()))  # their links may lead here
        return root

    def remove(self, path: Path) -> str:
        """What was read from it goes too, unless a wider watch still covers it."""
        return self._remove(os.path.realpath(os.path.expanduser(path)))

    def _remove(self, root: str) -> str:
        if printable(root) != root or root not in self.roots():
            raise NotFoundError(f"{root} is not being watched")
        wider = [other for other in self.roots() if Path(other) in Path(root).parents]
        with self._taking_in_hand(root):
            self._store.write("UPDATE watches SET is_partial = 1 WHERE path = ?", root)
            for batch in () if wider else self.batches(list(self.signatures(root).items())):
                self.record(root, [Change(Verb.DROPPED, *file) for file in batch])
            with self._store.transaction():
                if wider:
                    self._store.write("UPDATE files SET root = ? WHERE root = ?", wider[-1], root)
                self._store.write("DELETE FROM watches WHERE path = ?", root)
                self._troubles.forget(root)
                for listener in self.removal_listeners:
                    listener()
        self._hints.add(wider)
        return root

    @contextmanager
    def _taking_in_hand(self, root: str) -> Iterator[None]:
        """Keeps the sensor, and any second caller, away from a root."""
        with self._store.transaction():
            if root in self._in_hand:
                raise InputError(f"{root} is still being added or removed; try again in a moment")
            self._in_hand.add(root)
        try:
            yield
        finally:
            self._in_hand.discard(root)
            self._hints.add([root])

    def is_open(self, root: str) -> bool:
        """Whether the sensor may record changes in it."""
        return root not in self._in_hand and root in self.roots()

    def is_partial(self, root: str) -> bool:
        return bool(self._store.value("SELECT is_partial FROM watches WHERE path = ?", root))

    def mark_whole(self, root: str) -> None:
        self._store.write("UPDATE watches SET is_partial = 0 WHERE path = ?", root)

    def batches(self, items: Sequence[T]) -> Iterator[Sequence[T]]:
        """Replies go ahead between one and the next."""
        for start in range(0, len(items), BATCH):
            if start:
                self._pause()
            yield items[start : start + BATCH]

    def _pause(self) -> None:
        if self._store.holder is not threading.current_thread():  # or the reply could not come
            self._yield_to_replies()

    def roots(self) -> list[str]:
        return [path for (path,) in self._store.rows("SELECT path FROM watches ORDER BY path")]

    def paths(self) -> list[str]:
        """Of every watch and every file in one."""
        return [*self.roots(), *(path for (path,) in self._store.rows("SELECT path FROM files"))]

    def report(self) -> list[Watch]:
        counts = dict(self._store.rows("SELECT root, count(*) FROM files GROUP BY root"))
        return [Watch(root, counts.get(root, 0), self._trouble(root)) for root in self.roots()]

    def _trouble(self, root: str) -> tuple[str, ...]:
        awaited = () if os.path.lexists(root) else (f"{root}: it does not exist yet",)
        return self._troubles.under(root) or awaited

    def survey(self, top: str, inherited: Ignores | None = None) -> Survey:
        return survey(top, {str(self._home), *self.roots()}, inherited, self._pause)

    def signatures_under(self, root: str, folder: str) -> dict[str, Signature]:
        return self._signatures_between(root, folder + os.sep, folder + _AFTER_SEPARATOR)

    def documents_in(self, folder: str) -> list[str]:
        """The watched files that lie directly in a folder, but for logs."""
        rows = self._store.rows(
            "SELECT path FROM files WHERE path > ? AND path < ? AND role != ? ORDER BY path",
            *(folder + os.sep, folder + _AFTER_SEPARATOR, Role.LOG),
        )
        return [path for (path,) in rows if os.path.dirname(path) == folder]

    def signatures(self, root: str, paths: Iterable[str] | None = None) -> dict[str, Signature]:
        if paths is None:
            return self._signatures_between(root, "", _AFTER_ALL)
        rows = [r for p in paths for r in self._store.rows(f"{_SIGNATURES} AND path = ?", root, p)]
        return {path: Signature(*signature) for path, *signature in rows}

    def _signatures_between(self, root: str, after: str, before: str) -> dict[str, Signature]:
        select = f"{_SIGNATURES} AND path > ? AND path < ? ORDER BY path LIMIT {_PAGE}"
        signatures: dict[str, Signature] = {}
        while True:
            rows = self._store.rows(select, root, after, before)
            signatures |= {path: Signature(*signature) for path, *signature in rows}
            if len(rows) < _PAGE:
                return signatures
            after = rows[-1][0]
            self._pause()

    def record(self, root: str, changes: Sequence[Change]) -> list[Role]:
        """Returns each file's role. The writes are lazy, or a busy log would commit each line."""
        with self._store.transaction():
            return [self._record(root, change) for change in changes]

    def follow_links(self) -> list[str]:
        """Move each watch on a link to a file along with the link. Returns the links."""
        links = self._store.rows("SELECT path, link FROM watches WHERE link NOT NULL")
        for root, link in links:
            if os.path.isfile(link) and os.path.realpath(link) != root:
                with suppress(InputError), self._store.transaction():
                    self.add(Path(link), Verb.CREATED)
                    self._remove(root)
        return [link for _, link in links]

    def _record(self, root: str, change: Change) -> Role:
        path, old_path = change.path, change.moved_from or change.path
        known = self._store.rows("SELECT role, size FROM files WHERE path = ?", old_path)
        before = Role(known[0][0]) if known else None
        self._store.write("DELETE FROM files WHERE path = ?", old_path, lazy=True)
        if change.verb in (Verb.DELETED, Verb.DROPPED):
            role = before or rules.role_of(path)
        else:
            stays_a_log = before is Role.LOG and path == old_path
            role = Role.LOG if stays_a_log else role_by_content(path, is_named=path == root)
            upsert = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)"
            self._store.write(upsert, path, root, role, *change.signature, lazy=True)
        for listener in self.listeners if role is not Role.LOG else ():
            listener(change)
        if before and before is not role:
            self._readers[before](Change(Verb.DROPPED, old_path, change.signature))
            change = Change(Verb.FOUND, path, change.signature._replace(size=known[0][1]))
        self._readers[role](change)
        return role

    def _checked(self, path: Path) -> str:
        given = os.path.expanduser(path)
        if printable(given) != given:
            raise InputError(f"cannot watch {given}: its name is not plain text")
        root = os.path.realpath(given)
        if root in self.roots():
            return root  # even if it is missing just now
        if os.path.exists(root) and not (os.path.isfile(root) or os.path.isdir(root)):
            raise InputError(f"cannot watch {root}: it is neither a file nor a folder")
        if Path(root).is_relative_to(self._home):
            raise InputError(f"cannot watch {root}: it is in Orrin's own home")
        if rules.holds_secrets(root) or rules.holds_secrets(given):
            raise InputError(f"cannot watch {root}: Orrin never reads keys or credentials")
        return root
