"""`agent.watch` and `unwatch`"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from orrin.base.errors import InputError
from orrin.core.operations import FeatureRef, Operations, operation

if TYPE_CHECKING:
    from orrin.senses.files.wiring import FilesFeature


class FileOperations(Operations):
    _files: "FeatureRef[FilesFeature]" = FeatureRef("senses.files")

    def watch(self, path: str | os.PathLike[str]) -> str:
        """Watch a folder or file from now on, across restarts. Returns its full path."""
        return self._files.watches.add(Path(path))

    @operation("POST watch")
    def watch_full_path(self, path: str) -> str:
        """As `watch`, for a caller that may be in another folder."""
        return self.watch(_full(path))

    @operation("POST unwatch", path=str)
    def unwatch(self, path: str | os.PathLike[str]) -> str:
        """Stop watching a path, and drop what was read from its documents."""
        return self._files.watches.remove(Path(path))


def _full(typed: str) -> str:
    """A relative path would be taken from wherever the daemon happened to be started."""
    is_exact = os.path.lexists(os.path.expanduser(typed))
    path = typed if is_exact else typed.strip().strip("\"'")  # file managers copy it in quotes
    if not os.path.isabs(os.path.expanduser(path)):
        raise InputError("give the full path, such as ~/Documents/notes")
    return path
