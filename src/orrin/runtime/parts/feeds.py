"""What scripts feed to Orrin, and the systemd journal."""

from collections.abc import Iterable

from orrin.clock import VirtualClock
from orrin.loop.maintain import Expiring
from orrin.perception.feeds import shelf
from orrin.perception.feeds.gauges import Gauges
from orrin.perception.feeds.intake import Intake
from orrin.perception.logs.shelf import family_of
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.logs import LogsPart
from orrin.runtime.parts.series import SeriesPart
from orrin.text.forgotten import Forgotten
from orrin.worker import Worker
from orrin.world.series.series import SeriesShelf

CROWDED = 1000
"""With so many percepts waiting for the loop, a source waits too."""


class FeedsPart(Part):
    migrations = shelf.MIGRATIONS

    def __init__(self, core: Core, logs: LogsPart, series: SeriesPart) -> None:
        self._core = core
        self._logs = logs
        self._follows_journal = core.settings.journal and not isinstance(core.clock, VirtualClock)
        self.shelf = shelf.FeedShelf(core.store)
        self.intake = Intake(
            store=core.store,
            clock=core.clock,
            shelf=self.shelf,
            post=core.inbox.post,
            learners=lambda: (
                logs.learner(of_feeds=True),
                Gauges(self.shelf, core.clock, series.monitor),
            ),
            unlearn=self._unlearn,
            wake=core.waker("feeds"),
        )

    def workers(self) -> Builders:
        journal = {"journal": self._journal} if self._follows_journal else {}
        return {**journal, "feeds": lambda: self.intake}

    def expiring(self) -> Iterable[Expiring]:
        return [self.shelf]

    def forget(self, forgotten: Forgotten) -> None:
        for feed in self.shelf.all():
            feed.event.line = forgotten.scrub(feed.event.line)
            self.shelf.save(feed, lazy=False)

    def look_around(self) -> None:
        if self._follows_journal:
            self._core.waker("journal")()

    def is_crowded(self) -> bool:
        return len(self._core.inbox) >= CROWDED

    def _unlearn(self, feed: shelf.Feed) -> None:
        SeriesShelf(self._core.store).drop(feed.origin)
        if (family := family_of(feed.path)) not in map(family_of, self.shelf.paths()):
            self._logs.shelf.unlearn(family)
        for listener in self._logs.removal_listeners:
            listener()

    def _journal(self) -> Worker:
        from orrin.perception.feeds.journal import JournalSensor
        from orrin.perception.feeds.journalctl import Journalctl

        core, settings = self._core, self._core.settings
        units = (settings.journal_units or "").replace(",", " ").split()
        return JournalSensor(
            journal=Journalctl(settings.journal_directory or "", units),
            clock=core.clock,
            shelf=self.shelf,
            intake=self.intake,
            troubles=core.troubles,
            is_crowded=self.is_crowded,
        )
