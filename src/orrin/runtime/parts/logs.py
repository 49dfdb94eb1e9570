"""Watched logs."""

from collections.abc import Iterable

from orrin.loop.maintain import Expiring
from orrin.perception.hints import Hints
from orrin.perception.logs import shelf
from orrin.perception.logs.sensor import LineListener, LogSensor
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part


class LogsPart(Part):
    migrations = shelf.MIGRATIONS

    def __init__(self, core: Core) -> None:
        self._core = core
        self._hints = Hints(core.waker("logs"))
        self.shelf = shelf.LogShelf(core.store, core.troubles, self._hints)
        self.line_listeners: list[LineListener] = []

    def workers(self) -> Builders:
        return {"logs": self._sensor}

    def expiring(self) -> Iterable[Expiring]:
        return [self.shelf]

    def look_around(self) -> None:
        self._hints.add(self.shelf.paths())

    def _sensor(self) -> LogSensor:
        core = self._core
        return LogSensor(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            shelf=self.shelf,
            troubles=core.troubles,
            hints=self._hints,
            post=core.inbox.post,
            listeners=self.line_listeners,
        )
