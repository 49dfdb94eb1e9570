"""`agent.upkeep`"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations
from orrin.upkeep import copies
from orrin.upkeep.types import Backup, Exported

if TYPE_CHECKING:
    from orrin.upkeep.wiring import UpkeepFeature


class Upkeep(Operations):
    _upkeep: "FeatureRef[UpkeepFeature]" = FeatureRef("upkeep")

    def backup(self, path: str | os.PathLike[str]) -> Backup:
        """Write a new file, or one with a dated name if `path` is a folder."""
        self._core.store.flush()
        return copies.back_up(self._core.home, path, self._core.clock.now())

    def backups(self) -> list[Backup]:
        """The automatic ones, newest first."""
        return self._upkeep.scheduler.backups.all()

    def export(self, path: str | os.PathLike[str]) -> Exported:
        """Write a new folder, or one with a dated name if `path` is a folder already."""
        self._core.store.flush()
        return copies.export(self._core.home, Path(path), self._core.clock)

    def when_damaged(self, act: Callable[[], None]) -> None:
        """After that, `close` sets the database aside and raises `DamagedError`."""
        store = self._core.store
        store.listeners.append(lambda _: act() if store.damage else None)
