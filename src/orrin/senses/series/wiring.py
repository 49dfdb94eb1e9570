"""Series of numbers, and the watched tables that they are read from."""

from collections.abc import Iterable
from weakref import WeakSet

from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.senses.files.rules import Role
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.hints import Hints
from orrin.senses.series import series
from orrin.senses.series.monitor import Monitor, SaveListener
from orrin.senses.tables import repository
from orrin.senses.tables.sensor import TableSensor


class SeriesFeature(Feature):
    migrations = (*series.MIGRATIONS, *repository.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._files = files = core.feature(FilesFeature)
        self.listeners: list[SaveListener] = []
        self._monitors: WeakSet[Monitor] = WeakSet()
        self._hints = Hints(core.waker("tables"))
        self._series = series.SeriesRepository(core.store)
        self.tables = repository.TableRepository(
            core.store,
            self._series,
            self._files.troubles,
            self._hints,
            lambda change: files.readers[Role.DOCUMENT](change),
        )
        files.readers[Role.TABLE] = self.tables.on_change

    def monitor(self) -> Monitor:
        """A new one, for a worker that has numbers to offer."""
        monitor = Monitor(self._series, self._core.clock, self.listeners)
        with self._core.store.transaction():
            self._monitors.add(monitor)
        return monitor

    def monitors(self) -> list[Monitor]:
        """Those in use. They may be up to an hour ahead of the store."""
        with self._core.store.transaction():
            return list(self._monitors)

    def workers(self) -> Builders:
        return {"tables": self._sensor}

    def expiring(self) -> Iterable[Expiring]:
        return [self._series]

    def _sensor(self) -> TableSensor:
        core = self._core
        return TableSensor(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            repository=self.tables,
            learner=self.monitor(),
            troubles=self._files.troubles,
            hints=self._hints,
            post=core.inbox.post,
        )
