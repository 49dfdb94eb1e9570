"""Joins incidents to the senses and to the notices."""

import os
from collections.abc import Callable, Iterable, Iterator
from statistics import median

from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.incidents import attention, changes, mutes, probes, repository, wording
from orrin.incidents.announcer import Announcer
from orrin.incidents.investigation import Investigator
from orrin.incidents.model import Condition, Episode, Symptom
from orrin.incidents.tracker import Tracker
from orrin.incidents.types import Incident
from orrin.incidents.worker import IncidentWorker
from orrin.llm.wiring import LlmFeature
from orrin.memory.wiring import MemoryFeature
from orrin.notices.wiring import NoticesFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.logs.activity import Sign
from orrin.senses.logs.wiring import LogsFeature
from orrin.values import origins
from orrin.values.functions import Function, Moment
from orrin.values.host import PortProbe
from orrin.values.payloads import IncidentRef
from orrin.values.peers import Peer
from orrin.values.reports import Notice

_ENDS_WITHIN = 20.0
"""Seconds from the last trouble within which a start or an edit is taken to have ended it."""


class IncidentsFeature(Feature):
    migrations = (*repository.MIGRATIONS, *mutes.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._logs, self._files = core.feature(LogsFeature), core.feature(FilesFeature)
        self.repository = repository.IncidentRepository(core.store)
        self.mutes = mutes.Mutes(core.store, core.clock, self._sources)
        self.other_sources: Callable[[], Iterable[str]] = tuple
        """The names of the checks, which can be muted as logs can."""
        self.try_checks: Callable[[], bool] = bool
        """Has the checks tried, if any has a remedy, and says whether it did."""
        self._tracker = Tracker(
            self.repository, lambda service: core.precedents.ratings.has_muted_a_failure_of(service)
        )
        self.announcer = Announcer(core, self.repository, self._tracker, self.mutes)
        self.announcer.listeners.append(self._note_ending)
        self._wake = core.waker("incidents")
        self._ports = probes.PortHolder(core.probe) if isinstance(core.probe, PortProbe) else None
        self.investigator = Investigator(self._probes(), core.store, core.clock, core.faults)
        self._logs.reporter.judge = self.announcer
        core.inbox.amenders.append(self.announcer.amend)
        notices = core.feature(NoticesFeature)
        notices.mute_of = self.mutes.covering
        notices.listeners.append(self._offer_to_llm)

    def fail(self, condition: Condition, since: float) -> None:
        with self._core.store.transaction():
            self._tracker.fail(condition, since, self._core.clock.time())
        self._wake()

    def mend(self, key: str, *, is_withdrawn: bool = False) -> None:
        with self._core.store.transaction():
            episode = self._tracker.mend(key, self._core.clock.time(), is_withdrawn=is_withdrawn)
            if episode and episode.closed:
                self.announcer.tell_listeners(episode)
        self.expect_new_ports()

    def expect_new_ports(self) -> None:
        self.announcer.has_seen_a_start = True
        self._wake()

    def response_times(self) -> dict[str, float]:
        """By log: the median seconds of its latest requests."""
        known = self.repository.baselines().items()
        return {log: median(each.latest_seconds) for log, each in known if each.latest_seconds}

    def reports(self, episodes: Iterable[Episode]) -> list[Incident]:
        clock, is_muted = self._core.clock, self.announcer.is_muted
        return [
            wording.report(e, clock, is_muted=not e.closed and is_muted(e, clock.time()))
            for e in episodes
        ]

    def workers(self) -> Builders:
        return {"incidents": self._worker}

    def functions(self) -> Iterable[Function]:
        return [attention.ProbeAgain(self.repository, self._wake)]

    def peers(self) -> Iterable[Peer]:
        return [attention.OpenIncidents(self.repository, self._core.clock)]

    def expiring(self) -> Iterable[Expiring]:
        return self.repository, self.mutes

    def hear_rating(self, notice: Notice, *, useful: bool) -> None:
        if episode := self.repository.find(notice.incident or 0):
            self.investigator.hear_rating(episode, useful=useful)

    def forget(self, forgotten: Forgotten) -> None:
        self._tracker.forget()
        self.announcer.forget()
        self.repository.forget(forgotten)
        self.mutes.forget(forgotten)

    def _worker(self) -> IncidentWorker:
        return IncidentWorker(
            core=self._core,
            repository=self.repository,
            tracker=self._tracker,
            announcer=self.announcer,
            investigator=self.investigator if self._core.settings.inner_loop else None,
            ports=self._ports,
            try_checks=self.try_checks,
        )

    def _probes(self) -> dict[str, probes.IncidentProbe]:
        core = self._core
        found: dict[str, probes.IncidentProbe | None] = {
            "first error": self._first_error,
            "port": self._ports,
            "changed file": changes.FileChange(self._files.versions),
            "refused route": probes.refused_route,
            "last time": probes.LastTime(lambda each: self.repository.like(each, 5), core.clock),
            "notes": probes.Notes(core.feature(MemoryFeature).memories),
            "last commit": changes.LastCommit(self._files.watches.roots),
            "memory and disk": probes.Resources(core.probe) if core.probe else None,
        }
        return {name: probe for name, probe in found.items() if probe}

    def _first_error(self, episode: Episode) -> list[probes.Found]:
        with self._core.store.transaction():  # the logs' sensor shares the tracker
            stops = self._tracker.stops(self._core.clock.time())
            return list(probes.first_error(episode, stops, self._tracker.membership))

    def _sources(self) -> list[str]:
        return [
            origins.HOST,
            *self._logs.paths(),
            *self._files.watches.paths(),
            *self.other_sources(),
        ]

    def _note_ending(self, episode: Episode) -> None:
        if episode.has_recovered and not episode.ended_by:
            episode.ended_by = next(self._endings(episode), "")
            self.repository.save(episode)

    def _endings(self, episode: Episode) -> Iterator[str]:
        """An edit or a start that came as the trouble stopped, and that something links to it."""
        for diff in self._files.versions.diffs(episode.last - _ENDS_WITHIN):
            line = changes.linking_line(diff.path, diff.lines, episode)
            if line and episode.opened < diff.time <= episode.last + _ENDS_WITHIN:
                yield f"{os.path.basename(diff.path)} was changed"
        for start in self._logs.history.excerpts([Sign.START]):
            seen = Symptom.in_log(start.log, start.sample)
            is_linked = any(
                each.family == seen.family or self._tracker.membership.is_about(each, seen)
                for each in episode.troubles
            )
            is_near_its_end = abs(start.time - episode.last) <= _ENDS_WITHIN
            if is_linked and is_near_its_end and start.time > episode.opened:
                yield f"{os.path.basename(start.log)} said: {shorten(start.sample.line, 160)}"

    def _offer_to_llm(self, moment: Moment, notice: int) -> None:
        ref = moment.percepts[0].payload if moment.percepts else None
        if isinstance(ref, IncidentRef) and not ref.is_follow_up:
            episode = self.repository.get(ref.id)
            evidence = [(wording.quotation(each), each.origin) for each in episode.symptoms]
            evidence += [(c.text, c.origin) for c in episode.clues if c.probe != "last time"]
            self._core.feature(LlmFeature).summaries.on_evidence(episode.id, evidence)
