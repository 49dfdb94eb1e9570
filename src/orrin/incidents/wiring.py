"""Joins incidents to the logs and to the notices."""

from collections.abc import Iterable

from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.incidents import mutes, repository, wording
from orrin.incidents.announcer import Announcer
from orrin.incidents.model import Episode
from orrin.incidents.types import Incident
from orrin.notices.wiring import NoticesFeature
from orrin.senses.logs.wiring import LogsFeature


class IncidentsFeature(Feature):
    migrations = (*repository.MIGRATIONS, *mutes.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.repository = repository.IncidentRepository(core.store)
        self.mutes = mutes.Mutes(core.store, core.clock)
        self._announcer = Announcer(core, self.repository, self.mutes)
        core.feature(LogsFeature).reporter.judge = self._announcer
        core.feature(NoticesFeature).is_muted = self.mutes.covers

    def reports(self, episodes: Iterable[Episode]) -> list[Incident]:
        return [wording.report(episode, self._core.clock) for episode in episodes]

    def workers(self) -> Builders:
        return {"incidents": lambda: self._announcer}

    def expiring(self) -> Iterable[Expiring]:
        return self.repository, self.mutes

    def forget(self, forgotten: Forgotten) -> None:
        self._announcer.forget()
        self.repository.forget(forgotten)
        self.mutes.forget(forgotten)
