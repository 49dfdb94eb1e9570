"""The machine, when there is a probe to read it with."""

from collections.abc import Callable, Iterable

from orrin.functions.investigating import Investigate
from orrin.perception.host.probe import Probe
from orrin.perception.host.sensor import HostSensor
from orrin.perception.series.learner import Learner
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.values.functions import Function
from orrin.values.regulation import Footprint


class HostPart(Part):
    def __init__(
        self, core: Core, learners: Callable[[], Learner], footprint: Callable[[], Footprint]
    ) -> None:
        self._core = core
        self._learners = learners
        self._footprint = footprint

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
            footprint=self._footprint,
            learner=self._learners(),
            post=core.inbox.post,
            publish=core.telemetry.publish_host,
        )
