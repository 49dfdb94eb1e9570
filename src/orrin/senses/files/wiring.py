"""Watched folders and files."""

from collections.abc import Iterable

from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.senses import unreadable
from orrin.senses.files import versions, watches
from orrin.senses.files.notifier import Notifier
from orrin.senses.files.rules import Role
from orrin.senses.files.sensor import FolderSensor
from orrin.senses.hints import Hints


class FilesFeature(Feature):
    migrations = (*unreadable.MIGRATIONS, *watches.MIGRATIONS, *versions.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.troubles = unreadable.UnreadablePaths(core.store, core.clock, core.inbox.post)
        self.readers: dict[Role, watches.Reader] = {}
        """Each feature that reads files enters itself here."""
        self._hints = Hints(core.waker("folders"))
        self.notifier = Notifier(self._hints)
        self.watches = watches.Watches(
            core.store,
            core.home.path,
            self.troubles,
            self._hints,
            self.readers,
            core.reply_priority.yield_to_replies,
        )
        self.versions = versions.Versions(core.store, core.clock, core.waker("versions"))
        self.watches.listeners.append(self.versions.on_change)

    def workers(self) -> Builders:
        return {"folders": self._sensor, "versions": lambda: self.versions}

    def expiring(self) -> Iterable[Expiring]:
        return [self.versions]

    def forget(self, forgotten: Forgotten) -> None:
        self.versions.forget(forgotten)

    def rescan(self) -> None:
        self._hints.add(self.watches.roots())

    def _sensor(self) -> FolderSensor:
        core = self._core
        return FolderSensor(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            watches=self.watches,
            troubles=self.troubles,
            hints=self._hints,
            post=core.inbox.post,
            subscribe=self.notifier.subscribe,
        )
