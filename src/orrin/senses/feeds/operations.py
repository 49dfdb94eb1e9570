"""`agent.connections.sources`"""

from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.values.feeds import Batch, FeedReport, Receipt

if TYPE_CHECKING:
    from orrin.senses.feeds.wiring import FeedsFeature


class Sources(Operations):
    """The programs that feed Orrin lines and numbers."""

    _feeds: "FeatureRef[FeedsFeature]" = FeatureRef("senses.feeds")

    @operation("POST observe")
    def observe(self, batch: Batch) -> Receipt:
        """It returns once the batch is committed, and the loop is not far behind."""
        receipt = self._feeds.intake.take(batch)
        self._core.driver.cycle_until(lambda: not self._feeds.is_crowded())
        for worker in ("loop", "executive", "sender"):
            self._core.driver.catch_up(worker)
        return receipt

    @operation("GET sources")
    def all(self) -> list[FeedReport]:
        local = self._core.clock.local
        return [
            FeedReport(feed.source, feed.lines, feed.values, (*feed.units,), local(feed.last_fed))
            for feed in self._feeds.repository.all()
        ]

    def totals(self) -> tuple[int, int]:
        """The lines and the values that have ever been fed."""
        return self._feeds.repository.totals()

    @operation("POST sources/remove")
    def remove(self, source: str) -> None:
        """Drop a source, and the patterns and series that were learned from it."""
        self._feeds.intake.remove(source)
