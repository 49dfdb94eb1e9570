"""What is wrong now, the whole of one incident, and how the checks have stood."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from orrin.actions.operations import Actions
from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.checks.operations import Checks
from orrin.checks.types import CheckOrder, Kind, State
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.dashboard.operations.sources import Sources
from orrin.dashboard.types import (
    CheckHistory,
    CheckPage,
    CheckRow,
    Glance,
    IncidentStory,
    OpenIncident,
    Try,
)
from orrin.incidents.operations import Incidents
from orrin.values import origins

if TYPE_CHECKING:
    from orrin.actions.wiring import ActionsFeature
    from orrin.checks.wiring import ChecksFeature
    from orrin.dashboard.wiring import DashboardFeature
    from orrin.incidents.wiring import IncidentsFeature
    from orrin.senses.logs.wiring import LogsFeature

STRIP = 40
"""Tries that are shown with each check of a list."""

_MOST_CHARTS = 4
_MARGIN = 10 * MINUTE
_UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}


class Health(Operations):
    _actions: "FeatureRef[ActionsFeature]" = FeatureRef("actions")
    _checks: "FeatureRef[ChecksFeature]" = FeatureRef("checks")
    _dashboard: "FeatureRef[DashboardFeature]" = FeatureRef("dashboard")
    _incidents: "FeatureRef[IncidentsFeature]" = FeatureRef("incidents")
    _logs: "FeatureRef[LogsFeature]" = FeatureRef("senses.logs")

    @operation("GET glance")
    def glance(self) -> Glance:
        core = self._core
        with core.store.transaction():
            found = sorted(Incidents(core).all(open_only=True), key=lambda i: (-i.gravity, -i.id))
            return Glance(
                open=[OpenIncident(incident=i, offer=Actions(core).offer_for(i.id)) for i in found],
                checks=Counter(each.state.value for each in Checks(core).all()),
                logs=len(self._logs.paths()),
            )

    @operation("GET incidents/{incident}/story")
    def story(self, id_: int) -> IncidentStory:
        incidents, actions, now = self._incidents, Actions(self._core), self._core.clock.time()
        with self._core.store.transaction():
            episode = incidents.repository.get(id_)
            (incident,) = incidents.reports([episode])
            declared = {each.name for each in self._actions.remedies.declared_for(episode)}
            runs = actions.runs_for(id_)
            declared |= {each.action for each in runs}
            earlier = filter(None, map(incidents.repository.find, reversed(incident.earlier)))
            since, until = episode.opened - _MARGIN, min((episode.closed or now) + _MARGIN, now)
            seen_in = dict.fromkeys(each.origin for each in incident.evidence)
            logs = [origins.place(each) for each in seen_in if origins.kind(each) == "log"]
            names = [origins.place(each) for each in seen_in if origins.kind(each) == "check"]
            tries = {name: self._tries(name, since, until) for name in names[:_MOST_CHARTS]}
            return IncidentStory(
                incident=incident,
                offer=actions.offer_for(id_),
                notices=self._core.notices.of_incident(id_),
                runs=runs,
                remedies=[
                    each
                    for each in actions.all()
                    if each.name in declared or each.target in (*names, *logs)
                ],
                earlier=incidents.reports(earlier),
                logs=[
                    replace(Sources(self._core).log_between(log, since, until), patterns=[])
                    for log in logs[:_MOST_CHARTS]
                ],
                checks={name: found for name, found in tries.items() if found},
            )

    @operation("GET uptime")
    def checks(self, most: Annotated[int, Field(ge=1, le=1000)] = 50) -> CheckPage:
        """Those that are down come first."""
        with self._core.store.transaction():
            reports = sorted(Checks(self._core).all(), key=lambda r: r.state is not State.DOWN)
            return CheckPage(
                rows=[self._row(str(each.id), STRIP) for each in reports[:most]],
                states=Counter(each.state.value for each in reports),
            )

    @operation("GET uptime/{check}")
    def history(self, id_: int) -> CheckHistory:
        from orrin.dashboard.uptime import MOST_TRIES  # slow to import, for a command

        uptime = self._dashboard.uptime
        with self._core.store.transaction():
            row = self._row(str(id_), MOST_TRIES)
            return CheckHistory(row=row, hours=uptime.hours(id_), uptime=uptime.share(id_))

    def _row(self, key: str, tries: int) -> CheckRow:
        check, uptime = self._checks.repository.get(key), self._dashboard.uptime
        is_timed = check.kind is not Kind.RATE
        return CheckRow(
            check=self._checks.verdicts.report(check),
            order=CheckOrder(
                target=check.target,
                kind=check.kind,
                name=check.name,
                every=check.cron or _in_words(check.every * is_timed),
                within=_in_words(check.within * is_timed),
                status=check.status,
                text=check.text,
                any_certificate=check.any_certificate,
            ),
            tries=uptime.tries(check.id, tries),
            uptime=uptime.share(check.id, DAY),
        )

    def _tries(self, name: str, since: float, until: float) -> list[Try]:
        check = self._checks.repository.find(name)
        tries = self._dashboard.uptime.tries(check.id) if check else []
        return [each for each in tries if since <= each.time <= until]


def _in_words(seconds: float) -> str:
    """Exactly, so that reading it back gives the same.

    >>> [_in_words(each) for each in (0, 1.5, 90, 3600, 93600)]
    ['', '1.5 seconds', '90 seconds', '1 hour', '26 hours']
    """
    unit = next((name for name, length in _UNITS.items() if seconds % length == 0), "second")
    number = seconds / _UNITS[unit]
    return f"{number:.10g} {unit}{'s' * (number != 1)}" if seconds else ""
