"""The programs that connect over MCP."""

from collections.abc import Iterable

from orrin.clients import visits
from orrin.core.context import Core
from orrin.core.feature import Feature
from orrin.core.loop.maintain import Expiring


class ClientsFeature(Feature):
    migrations = visits.MIGRATIONS

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.visits = visits.Visits(core.store)

    def expiring(self) -> Iterable[Expiring]:
        return [self.visits]
