"""What is recorded only so that the user can look at it: vitals, lessons and histories."""

import threading
from collections.abc import Iterable, Mapping
from math import inf, nan

from orrin.base.clock import MINUTE
from orrin.base.text.forgotten import Forgotten
from orrin.checks.wiring import ChecksFeature
from orrin.core.context import Core
from orrin.core.feature import Feature
from orrin.core.loop.maintain import Expiring
from orrin.core.regulation import vitals
from orrin.core.regulation.vitals import Mark
from orrin.core.selection import lessons
from orrin.core.selection.selector import Selector
from orrin.dashboard import readings, uptime
from orrin.senses.series.wiring import SeriesFeature
from orrin.values import origins
from orrin.values.functions import Spec
from orrin.values.insight import Appraisal

_BANDS_LAST = 10 * MINUTE


class DashboardFeature(Feature):
    migrations = (*vitals.MIGRATIONS, *lessons.MIGRATIONS, *uptime.MIGRATIONS, *readings.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._learners = core.feature(SeriesFeature).monitor
        self._bands: dict[str, tuple[float, float]] = {}
        self._bands_from = -inf
        self.is_demo = False
        self.saving_settings = threading.Lock()
        self._selector: Selector | None = None
        self.vitals = vitals.Vitals(core.store)
        self.lessons = lessons.Lessons(core.store, core.clock)
        self.uptime = uptime.Uptime(core.store, core.clock)
        self.readings = readings.Readings(core.store, core.feature(SeriesFeature))
        core.feature(ChecksFeature).verdicts.listeners.append(self.uptime.add)

    def expiring(self) -> Iterable[Expiring]:
        return [self.vitals, self.uptime, self.readings]

    def forget(self, forgotten: Forgotten) -> None:
        self.lessons.forget(forgotten)
        self.readings.forget(forgotten)

    def follow(self, selector: Selector) -> None:
        """Each time that the loop is built, it has a new one."""
        self._selector = selector

    def appraise(self, spec: Spec) -> Appraisal:
        assert self._selector, "the engine builds the loop before anything can ask"
        return self._selector.appraise(spec)

    def sample(self, time: float, inner: Mapping[str, Mark]) -> None:
        """Record one cycle's signals and demands, with the host as last read."""
        with self._core.faults.boundary("vitals"):
            self.vitals.add(time, {**inner, **self._host(time)})

    def _host(self, time: float) -> dict[str, Mark]:
        if not (loads := self._core.telemetry.host.loads):
            return {}
        if abs(time - self._bands_from) >= _BANDS_LAST:
            learner, self._bands_from = self._learners(), time
            self._bands = {
                name: learner.usual(origins.HOST, name, time) or (nan, nan) for name in loads
            }
        return {name: (loads[name], *band) for name, band in self._bands.items()}
