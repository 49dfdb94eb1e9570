"""Paths that cannot be read. Each is reported once, and so is its recovery."""

import os
from collections.abc import Mapping

from orrin.base.clock import Clock
from orrin.base.store import Migration, Store
from orrin.values import origins
from orrin.values.percepts import Percept, Post

MIGRATIONS = (
    Migration(
        "perception.troubles",
        """CREATE TABLE troubles (
            owner TEXT NOT NULL, path TEXT NOT NULL, reason TEXT NOT NULL,
            PRIMARY KEY (owner, path)
        ) WITHOUT ROWID""",
    ),
)


class UnreadablePaths:
    def __init__(self, store: Store, clock: Clock, post: Post) -> None:
        self._store = store
        self._clock = clock
        self._post = post

    def update(self, owner: str, reasons: Mapping[str, str]) -> None:
        """Replace what `owner`, one reader of one path, has trouble with."""
        with self._store.transaction():
            known = dict(self._store.rows("SELECT path, reason FROM troubles WHERE owner=?", owner))
            if known == reasons:
                return
            self.forget(owner)
            self._store.write_many(
                "INSERT INTO troubles VALUES (?, ?, ?)", [(owner, *row) for row in reasons.items()]
            )
            for path in sorted(reasons.keys() - known.keys()):
                self._tell("trouble.path", path, f"Cannot read {path}: {reasons[path]}", 0.6)
            for path in sorted(known.keys() - reasons.keys()):
                self._tell("trouble.over", path, f"No more trouble with {path}", 0.25)

    def forget(self, owner: str) -> None:
        self._store.write("DELETE FROM troubles WHERE owner = ?", owner)

    def under(self, root: str) -> tuple[str, ...]:
        rows = self._store.rows("SELECT DISTINCT path, reason FROM troubles ORDER BY path")
        inside = os.path.join(root, "")
        return tuple(f"{path}: {why}" for path, why in rows if (path + os.sep).startswith(inside))

    def _tell(self, kind: str, path: str, text: str, intensity: float) -> None:
        self._post(
            Percept(
                kind=kind,
                text=text,
                origin=origins.of_file(path),
                theme=f"{kind}:{path}",
                time=self._clock.time(),
                intensity=intensity,
                entities=(kind,),
            )
        )
