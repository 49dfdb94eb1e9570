"""`agent.upkeep`"""

import os
from collections.abc import Callable
from pathlib import Path

from orrin.runtime.engine import Engine
from orrin.upkeep import copies
from orrin.values.upkeep import Backup, Exported


class Upkeep:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._core = engine.core

    def backup(self, path: str | os.PathLike[str]) -> Backup:
        """Write a new file, or one with a dated name if `path` is a folder."""
        self._core.store.flush()
        return copies.back_up(self._core.home, path, self._core.clock.now())

    def backups(self) -> list[Backup]:
        """The automatic ones, newest first."""
        return self._engine.services.upkeep.keeper.shelf.all()

    def export(self, path: str | os.PathLike[str]) -> Exported:
        """Write a new folder, or one with a dated name if `path` is a folder already."""
        self._core.store.flush()
        return copies.export(self._core.home, Path(path), self._core.clock)

    def when_damaged(self, act: Callable[[], None]) -> None:
        """After that, `close` sets the database aside and raises `DamagedError`."""
        store = self._core.store
        store.listeners.append(lambda _: act() if store.damage else None)
