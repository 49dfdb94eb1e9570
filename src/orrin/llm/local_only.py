"""Paths from which nothing is ever sent to an LLM."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from orrin.base.errors import InputError, NotFoundError
from orrin.base.store import Migration, Store
from orrin.base.text.display import printable
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "llm.local_only", "CREATE TABLE llm_local_only (path TEXT PRIMARY KEY, identity TEXT)"
    ),
)

_ROTATED = re.compile(r"[.-]\d[\d.-]*(?:\.\w{2,3})?$")


class LocalOnly:
    """A mark holds for the name, and for the thing itself if it is renamed or linked to.

    It outlasts the watch, since what was observed there does too.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, path: str) -> None:
        real = _real(path)
        if not os.path.exists(real):
            raise InputError(f"there is no file or folder {real}")
        self._mark(real)

    def follow(self, old: str, new: str) -> None:
        """A file that is moved out of a marked place gets a mark of its own."""
        if self.covers(origins.of_file(old)) and not self.covers(origins.of_file(new)):
            self._mark(new)

    def remove(self, path: str) -> None:
        real = _real(path)
        if not self._store.write("DELETE FROM llm_local_only WHERE path = ? RETURNING 1", real):
            raise NotFoundError(f"{real} is not marked local-only")

    def paths(self) -> list[str]:
        return [path for (path,) in self._store.rows("SELECT path FROM llm_local_only ORDER BY 1")]

    def covers(self, origin: str) -> bool:
        place = origins.place(origin)
        if not (
            os.path.isabs(place) and (marks := self._store.rows("SELECT * FROM llm_local_only"))
        ):
            return False
        names = {Path(place), Path(_ROTATED.sub("", place)), Path(os.path.realpath(place))}
        within = {str(each) for name in names for each in (name, *name.parents)}
        identities = set(_identities(*within))
        if any(path in within or identity in identities for path, identity in marks):
            return True
        return _has_other_names(place) and any(os.path.isdir(path) for path, _ in marks)

    def _mark(self, path: str) -> None:
        insert = "INSERT OR REPLACE INTO llm_local_only VALUES (?, ?)"
        self._store.write(insert, path, next(_identities(path), None))


def _has_other_names(path: str) -> bool:
    """Only a search could tell that none of a file's hard links is in a marked folder."""
    with suppress(OSError, ValueError):
        return os.path.isfile(path) and os.stat(path).st_nlink > 1
    return False


def _real(path: str) -> str:
    if printable(path) != path or not os.path.isabs(expanded := os.path.expanduser(path)):
        raise InputError("give the full path, such as ~/Documents/private")
    return os.path.realpath(expanded)


def _identities(*paths: str) -> Iterator[str]:
    for path in paths:
        with suppress(OSError, ValueError):
            found = os.stat(path)
            yield f"{found.st_dev}:{found.st_ino}"
