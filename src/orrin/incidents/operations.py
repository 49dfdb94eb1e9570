"""`agent.incidents`"""

from typing import TYPE_CHECKING

from orrin.base.errors import InputError
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.incidents.types import Incident, LineCount, Mute

if TYPE_CHECKING:
    from orrin.incidents.wiring import IncidentsFeature
    from orrin.senses.logs.wiring import LogsFeature

MOST_COUNTS = 200


class Incidents(Operations):
    _incidents: "FeatureRef[IncidentsFeature]" = FeatureRef("incidents")
    _logs: "FeatureRef[LogsFeature]" = FeatureRef("senses.logs")

    @operation("GET incidents")
    def all(self, *, open_only: bool = False) -> list[Incident]:
        """Oldest first."""
        repository = self._incidents.repository
        return self._incidents.reports(repository.open() if open_only else repository.all())

    @operation("GET incidents/{incident}")
    def get(self, id_: int) -> Incident:
        return self._incidents.reports([self._incidents.repository.get(id_)])[0]

    @operation("POST incidents/{incident}/acknowledge")
    def acknowledge(self, id_: int) -> Incident:
        """Nothing more is told of it but its recovery."""
        with self._core.store.transaction():
            episode = self._incidents.repository.get(id_)
            episode.is_acknowledged = True
            self._incidents.repository.save(episode)
        return self.get(id_)

    @operation("GET log-counts")
    def counts(self, minutes: int = 60) -> list[LineCount]:
        """The commonest kinds of line in the last minutes, trouble first."""
        found = self._logs.history.totals(self._core.clock.time() - 60 * min(minutes, 10**6))
        found.sort(key=lambda each: not each.level.is_trouble)
        return [
            LineCount(each.log, each.level, each.status, each.route, each.example, each.lines)
            for each in found[:MOST_COUNTS]
        ]

    @operation("GET mutes")
    def mutes(self) -> list[Mute]:
        return self._incidents.mutes.all()

    @operation("POST mutes")
    def mute(self, words: str = "", *, source: str = "", length: str = "") -> Mute:
        """`length` is like "2 hours". Given alone, it is a maintenance window."""
        if words.strip() in (str(each.id) for each in self._incidents.repository.open()):
            raise InputError(f"to hear no more of incident {words.strip()}, acknowledge it")
        return self._incidents.mutes.add(words, source, length)

    @operation("DELETE mutes/{mute}")
    def unmute(self, id_: int) -> None:
        self._incidents.mutes.remove(id_)
