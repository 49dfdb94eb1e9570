"""`agent.connections.sources`"""

from orrin.runtime.engine import Engine
from orrin.values.feeds import Batch, FeedReport, Receipt


class Sources:
    """The programs that feed Orrin lines and numbers."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._part = engine.services.feeds

    def observe(self, batch: Batch) -> Receipt:
        """It returns once the batch is committed, and the loop is not far behind."""
        receipt = self._part.intake.take(batch)
        self._engine.driver.cycle_until(lambda: not self._part.is_crowded())
        for worker in ("loop", "executive", "courier"):
            self._engine.catch_up(worker)
        return receipt

    def all(self) -> list[FeedReport]:
        local = self._engine.core.clock.local
        return [
            FeedReport(feed.source, feed.lines, feed.values, (*feed.units,), local(feed.last_fed))
            for feed in self._part.shelf.all()
        ]

    def totals(self) -> tuple[int, int]:
        """The lines and the values that have ever been fed."""
        return self._part.shelf.totals()

    def remove(self, source: str) -> None:
        """Drop a source, and the patterns and series that were learned from it."""
        self._part.intake.remove(source)
