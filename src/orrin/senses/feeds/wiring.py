"""What scripts feed to Orrin, and the systemd journal."""

from collections.abc import Iterable

from orrin.base.clock import VirtualClock
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import Worker
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.senses.feeds import repository
from orrin.senses.feeds.gauges import Gauges
from orrin.senses.feeds.intake import Intake
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.logs.rotations import family_of
from orrin.senses.logs.wiring import LogsFeature
from orrin.senses.series.series import SeriesRepository
from orrin.senses.series.wiring import SeriesFeature

CROWDED = 1000
"""With so many percepts waiting for the loop, a source waits too."""


class FeedsFeature(Feature):
    migrations = repository.MIGRATIONS

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        logs, series = core.feature(LogsFeature), core.feature(SeriesFeature)
        self._logs = logs
        self._follows_journal = core.settings.journal and not isinstance(core.clock, VirtualClock)
        self.repository = repository.FeedRepository(core.store)
        self.intake = Intake(
            store=core.store,
            clock=core.clock,
            repository=self.repository,
            post=core.inbox.post,
            learners=lambda: (
                logs.learner(of_feeds=True),
                Gauges(self.repository, core.clock, series.monitor),
            ),
            unlearn=self._unlearn,
            wake=core.waker("feeds"),
        )

    def workers(self) -> Builders:
        journal = {"journal": self._journal} if self._follows_journal else {}
        return {**journal, "feeds": lambda: self.intake}

    def expiring(self) -> Iterable[Expiring]:
        return [self.repository]

    def forget(self, forgotten: Forgotten) -> None:
        for feed in self.repository.all():
            feed.event.line = forgotten.scrub(feed.event.line)
            self.repository.save(feed, lazy=False)

    def rescan(self) -> None:
        if self._follows_journal:
            self._core.waker("journal")()

    def is_crowded(self) -> bool:
        return len(self._core.inbox) >= CROWDED

    def _unlearn(self, feed: repository.Feed) -> None:
        SeriesRepository(self._core.store).drop(feed.origin)
        if (family := family_of(feed.path)) not in map(family_of, self.repository.paths()):
            self._logs.repository.unlearn(family)
        for listener in self._logs.removal_listeners:
            listener()

    def _journal(self) -> Worker:
        from orrin.senses.feeds.journal import JournalSensor
        from orrin.senses.feeds.journalctl import Journalctl

        core, settings = self._core, self._core.settings
        units = (settings.journal_units or "").replace(",", " ").split()
        return JournalSensor(
            journal=Journalctl(settings.journal_directory or "", units),
            clock=core.clock,
            repository=self.repository,
            intake=self.intake,
            troubles=core.feature(FilesFeature).troubles,
            is_crowded=self.is_crowded,
        )
