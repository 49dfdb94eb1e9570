"""The programs that connect over MCP."""

from collections.abc import Iterable

from orrin.loop.maintain import Expiring
from orrin.memory import visits
from orrin.runtime.core import Core
from orrin.runtime.parts import Part


class ClientsPart(Part):
    migrations = visits.MIGRATIONS

    def __init__(self, core: Core) -> None:
        self.visits = visits.Visits(core.store)

    def expiring(self) -> Iterable[Expiring]:
        return [self.visits]
