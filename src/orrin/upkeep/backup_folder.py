"""The automatic backups in a home."""

import re
import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from orrin.base.errors import DiskFullError, OrrinError, StoreError
from orrin.base.home import Home
from orrin.upkeep import archive, files
from orrin.upkeep.types import Backup

_NAME = re.compile(r"(\d+)-\d{4}-\d\d-\d\d-(routine|upgrade)\.zip")
_SPARE_BYTES = 16 << 20


class Occasion(StrEnum):
    ROUTINE = "routine"
    UPGRADE = "upgrade"


class BackupFolder:
    """They are numbered, so that their order does not depend on the clock."""

    def __init__(self, home: Home) -> None:
        self.folder = home.path / "backups"
        self._home = home
        self._lock = threading.Lock()

    def paths(self) -> list[Path]:
        """Newest first."""
        found = (path for path in self.folder.glob("*.zip") if _NAME.fullmatch(path.name))
        return sorted(found, key=_number, reverse=True)

    def all(self) -> list[Backup]:
        """Those that can be opened, newest first."""
        backups = []
        for path in self.paths():
            with suppress(OrrinError):
                backups.append(archive.describe(path))
        return backups

    def last_manifest(self) -> archive.Manifest | None:
        for path in self.paths():
            with suppress(OrrinError):
                return archive.manifest_of(path)
        return None

    def add(
        self, occasion: Occasion, now: datetime, keep: int, marks: Mapping[str, str] | None = None
    ) -> None:
        """Older ones go only once the new one is safe."""
        with self._lock:
            try:
                files.make_folder(self.folder)
                files.remove_drafts(self.folder)
                self._check_room()
                number = max(map(_number, self.paths()), default=0) + 1
                name = f"{number:04}-{now.date()}-{occasion}.zip"
                archive.write(self._home, self.folder / name, now, marks)
                for path in [each for each in self.paths() if each.stem.endswith(occasion)][keep:]:
                    path.unlink()
            except OSError as error:
                raise StoreError(f"cannot use {self.folder}: {error.strerror}") from None

    def clear(self) -> bool:
        """Delete them all, with any that is being written. Says whether there were some."""
        with self._lock:
            files.remove_drafts(self.folder)
            for path in (paths := self.paths()):
                path.unlink()
            return bool(paths)

    def _check_room(self) -> None:
        """A backup must not be what fills the disk. For a moment there are two copies."""
        needed = 2 * files.database_size(self._home) + _SPARE_BYTES
        if shutil.disk_usage(self.folder).free < needed:
            raise DiskFullError(f"a backup needs {needed / 1e6:,.0f} MB free in {self.folder}")


def _number(path: Path) -> int:
    return int(path.name.partition("-")[0])
