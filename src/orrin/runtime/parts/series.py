"""Series of numbers, and the watched tables that they are read from."""

from collections.abc import Iterable

from orrin.loop.maintain import Expiring
from orrin.perception.files.watches import Reader
from orrin.perception.hints import Hints
from orrin.perception.series import shelf
from orrin.perception.series.sensor import TableSensor
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.world.series import series
from orrin.world.series.monitor import Monitor


class SeriesPart(Part):
    migrations = (*series.MIGRATIONS, *shelf.MIGRATIONS)

    def __init__(self, core: Core, documents: Reader) -> None:
        self._core = core
        self._hints = Hints(core.waker("tables"))
        self._series = series.SeriesShelf(core.store)
        self.tables = shelf.TableShelf(
            core.store, self._series, core.troubles, self._hints, documents
        )

    def monitor(self) -> Monitor:
        """A new one, for a worker that has numbers to offer."""
        return Monitor(self._series, self._core.clock)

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
            shelf=self.tables,
            learner=self.monitor(),
            troubles=core.troubles,
            hints=self._hints,
            post=core.inbox.post,
        )
