"""What is recorded only so that the user can look at it: vitals and lessons."""

from collections.abc import Callable, Iterable, Mapping
from math import inf, nan

from orrin.clock import MINUTE
from orrin.loop.maintain import Expiring
from orrin.perception.host.probe import DiskProbe, Probe, Reading
from orrin.perception.series.learner import Learner
from orrin.regulation import vitals
from orrin.regulation.vitals import Mark
from orrin.runtime.core import Core
from orrin.runtime.parts import Part
from orrin.selection import lessons
from orrin.text.forgotten import Forgotten
from orrin.values import origins
from orrin.values.functions import Spec
from orrin.values.rooms import Appraisal

_BANDS_LAST = 10 * MINUTE


class TappedProbe:
    """Keeps the latest reading, so that charting the host does not read it a second time."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self.latest: Reading | None = None

    def read(self) -> Reading:
        self.latest = self._probe.read()
        return self.latest

    def busiest(self, resource: str) -> str:
        return self._probe.busiest(resource)

    def growing(self, mount: str, lost: float, span: float) -> str:
        return self._probe.growing(mount, lost, span) if isinstance(self._probe, DiskProbe) else ""


class InsightPart(Part):
    migrations = (*vitals.MIGRATIONS, *lessons.MIGRATIONS)
    appraise: Callable[[Spec], Appraisal]
    """Set each time that the loop is built, since it reads what that loop has learned."""

    def __init__(self, core: Core, tap: TappedProbe | None, learners: Callable[[], Learner]):
        self._core = core
        self._tap = tap
        self._learners = learners
        self._bands: dict[str, tuple[float, float]] = {}
        self._bands_from = -inf
        self.vitals = vitals.Vitals(core.store)
        self.lessons = lessons.Lessons(core.store, core.clock)

    def expiring(self) -> Iterable[Expiring]:
        return [self.vitals]

    def forget(self, forgotten: Forgotten) -> None:
        self.lessons.forget(forgotten)

    def sample(self, time: float, inner: Mapping[str, Mark]) -> None:
        """Record one cycle's signals and demands, with the host as last read."""
        with self._core.faults.boundary("vitals"):
            self.vitals.add(time, {**inner, **self._host(time)})

    def _host(self, time: float) -> dict[str, Mark]:
        if not (reading := self._tap and self._tap.latest):
            return {}
        if abs(time - self._bands_from) >= _BANDS_LAST:
            learner, self._bands_from = self._learners(), time
            self._bands = {
                name: learner.usual(origins.HOST, name, time) or (nan, nan) for name in vitals.LOADS
            }
        return {name: (getattr(reading, name), *band) for name, band in self._bands.items()}
