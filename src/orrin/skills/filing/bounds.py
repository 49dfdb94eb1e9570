"""Where a file may be moved. It is asked for the preview, and again at the moment of each move."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from orrin.base.text.display import printable
from orrin.senses.files import rules

_LONGEST_NAME = 255


@dataclass(frozen=True)
class Bounds:
    roots: Callable[[], Sequence[str]]
    home: Path

    def objection(self, source: str, target: str) -> str:
        """Why not; empty if there is no reason."""
        if not os.path.isfile(source) or os.path.islink(source):
            return "the file is no longer there"
        if printable(target) != target or "\n" in target or not _is_short_enough(target):
            return "the new name is not one that a file can have"
        if not (self._holds(source) and self._holds(target)):
            return "that is outside the watched folders"
        return "a file of that name exists" if os.path.lexists(target) else ""

    def _holds(self, path: str) -> bool:
        """In plain sight within a watched folder, by a path with no link in it."""
        folder = Path(path).parent
        if os.path.realpath(folder) != str(folder) or folder.is_relative_to(self.home):
            return False
        return not rules.is_skipped_file(path) and any(
            folder.is_relative_to(root)
            and not any(map(rules.is_skipped_folder, folder.relative_to(root).parts))
            for root in self.roots()
        )


def _is_short_enough(path: str) -> bool:
    return all(len(os.fsencode(part)) <= _LONGEST_NAME for part in path.split(os.sep))
