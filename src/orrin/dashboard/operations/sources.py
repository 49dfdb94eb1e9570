"""What each log and series has been saying."""

from math import ceil
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.dashboard.types import LogChart, Pattern, SeriesPage, SourceList

if TYPE_CHECKING:
    from orrin.dashboard.wiring import DashboardFeature
    from orrin.senses.logs.wiring import LogsFeature

MOST_PATTERNS = 30
MOST_SERIES = 12
_MOST_STEPS = 96
_WIDTHS = (MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 12 * HOUR, DAY)


class Sources(Operations):
    _dashboard: "FeatureRef[DashboardFeature]" = FeatureRef("dashboard")
    _logs: "FeatureRef[LogsFeature]" = FeatureRef("senses.logs")

    @operation("GET charts")
    def all(self) -> SourceList:
        series = sorted(self._dashboard.readings.names().items())
        return SourceList(logs=self._logs.paths(), series={o: len(names) for o, names in series})

    @operation("GET charts/log")
    def log(self, path: str, span: Annotated[float, Field(gt=0, le=35 * DAY)] = HOUR) -> LogChart:
        """Its kinds of line over the last `span` seconds."""
        now = self._core.clock.time()
        return self.log_between(path, now - span, now)

    @operation("GET charts/series")
    def series(self, origin: str, words: str = "") -> SeriesPage:
        """The first of its series whose names hold `words`."""
        readings = self._dashboard.readings
        known = readings.names().get(origin, ())
        names = sorted(each for each in known if words.casefold() in each.casefold())
        return SeriesPage(
            series=list(readings.charts(origin, names[:MOST_SERIES])), total=len(names)
        )

    def log_between(self, path: str, since: float, until: float) -> LogChart:
        from orrin.senses.logs.history import BY_MINUTE_FOR  # slow to import, for a command

        finest = HOUR if self._core.clock.time() - since > BY_MINUTE_FOR else MINUTE
        width = next((w for w in _WIDTHS if w >= max(finest, (until - since) / _MOST_STEPS)), DAY)
        start = since // width * width
        steps = max(ceil((until + 1 - start) / width), 1)
        patterns = [
            Pattern(
                example=each.example,
                level=each.level,
                status=each.status,
                route=each.route,
                is_trouble=each.level.is_trouble,
                lines=each.lines,
            )
            for each in self._logs.history.tallies(path, start, width, steps)
        ]
        patterns.sort(key=lambda each: (not each.is_trouble, -sum(each.lines)))

        def total(is_trouble: bool) -> list[int]:
            rows = (each.lines for each in patterns if each.is_trouble == is_trouble)
            return list(map(sum, zip([0] * steps, *rows, strict=True)))

        return LogChart(
            log=path,
            start=start,
            width=width,
            trouble=total(True),
            others=total(False),
            patterns=patterns[:MOST_PATTERNS],
            more=len(patterns[MOST_PATTERNS:]),
        )
