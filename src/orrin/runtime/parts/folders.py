"""Watched folders and files."""

from collections.abc import Mapping

from orrin.perception.files import watches
from orrin.perception.files.notifier import Notifier
from orrin.perception.files.rules import Role
from orrin.perception.files.sensor import FolderSensor
from orrin.perception.hints import Hints
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part


class FoldersPart(Part):
    migrations = watches.MIGRATIONS

    def __init__(self, core: Core, readers: Mapping[Role, watches.Reader]) -> None:
        self._core = core
        self._hints = Hints(core.waker("folders"))
        self.notifier = Notifier(self._hints)
        self.watches = watches.Watches(
            core.store,
            core.home.path,
            core.troubles,
            self._hints,
            readers,
            core.right_of_way.give_way,
        )

    def workers(self) -> Builders:
        return {"folders": self._sensor}

    def look_around(self) -> None:
        self._hints.add(self.watches.roots())

    def _sensor(self) -> FolderSensor:
        core = self._core
        return FolderSensor(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            watches=self.watches,
            troubles=core.troubles,
            hints=self._hints,
            post=core.inbox.post,
            subscribe=self.notifier.subscribe,
        )
