"""The three ways in for other programs, as one part: feeds, plug-ins and MCP clients."""

from collections.abc import Iterable

from orrin.loop.maintain import Expiring
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.basics import Basics
from orrin.runtime.parts.clients import ClientsPart
from orrin.runtime.parts.feeds import FeedsPart
from orrin.runtime.parts.plugins import PluginsPart
from orrin.text.forgotten import Forgotten
from orrin.values.peers import Peer


class ConnectionsPart(Part):
    migrations = (*FeedsPart.migrations, *PluginsPart.migrations, *ClientsPart.migrations)

    def __init__(self, basics: Basics) -> None:
        core, model = basics.core, basics.memory.model
        self.feeds = FeedsPart(core, basics.logs, basics.series)
        self.plugins = PluginsPart(core, self.feeds, is_passing=lambda: not model.is_kept_up)
        self.clients = ClientsPart(core)

    def workers(self) -> Builders:
        return {**self.feeds.workers(), **self.plugins.workers()}

    def peers(self) -> Iterable[Peer]:
        return self.plugins.peers()

    def expiring(self) -> Iterable[Expiring]:
        return [*self.feeds.expiring(), *self.clients.expiring()]

    def forget(self, forgotten: Forgotten) -> None:
        self.plugins.forget(forgotten)

    def look_around(self) -> None:
        self.feeds.look_around()
