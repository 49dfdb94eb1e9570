"""The machine, when there is a probe to read it with."""

from collections.abc import Callable, Iterable

from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.senses.host.investigating import Investigate
from orrin.senses.host.sensor import HostSensor
from orrin.senses.series.wiring import SeriesFeature
from orrin.values.functions import Function
from orrin.values.host import Footprint, Probe


class HostFeature(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.footprint: Callable[[], Footprint] = Footprint
        """Of Orrin's own heavy work. The feature that does such work sets it."""

    def workers(self) -> Builders:
        probe = self._core.probe
        return {"host": lambda: self._sensor(probe)} if probe else {}

    def functions(self) -> Iterable[Function]:
        probe = self._core.probe
        return [Investigate(probe, self._core.jobs.submit)] if probe else []

    def _sensor(self, probe: Probe) -> HostSensor:
        core = self._core
        return HostSensor(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            home=core.home.path,
            probe=probe,
            footprint=self.footprint,
            learner=core.feature(SeriesFeature).monitor(),
            post=core.inbox.post,
            publish=core.telemetry.publish_host,
        )
