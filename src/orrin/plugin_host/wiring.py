"""Sensors, functions, peers, channels and intents from other packages."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from orrin.base.clock import VirtualClock
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.delivery.services import Service
from orrin.delivery.wiring import DeliveryFeature
from orrin.plugin_host import failures
from orrin.plugin_host.operations import Plugins
from orrin.senses.feeds.wiring import FeedsFeature
from orrin.values.intents import Intent
from orrin.values.peers import Peer, View
from orrin.values.workspace import Candidate

if TYPE_CHECKING:
    from orrin.plugin_host.host import Host

LOAD_AFTER = 2.0
"""Seconds. The search of the installed packages is kept out of the daemon's start."""


class PluginsFeature(Feature, Worker):
    """It is also the worker that loads the plug-ins, and the peer that speaks for theirs."""

    migrations = failures.MIGRATIONS
    name = "plug-ins"

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._feeds = core.feature(FeedsFeature)
        self._failures = failures.Failures(core.store, core.clock, core.inbox.post)
        self._host: Host | None = None
        self._load_at = core.clock.monotonic() + LOAD_AFTER
        links = core.feature(DeliveryFeature).roster.links
        links.plugin_service, links.load_plugins = self._service, Plugins(core).load

    def workers(self) -> Builders:
        return {"plugins": lambda: self}

    def intents(self) -> Iterable[Intent]:
        return self._host.intents() if self._host else ()

    def peers(self) -> Iterable[Peer]:
        return [self]

    def forget(self, forgotten: Forgotten) -> None:
        self._failures.forget(forgotten)

    def host(self) -> "Host":
        """Asking for it has the plug-ins loaded."""
        from orrin.plugin_host.host import Host

        with self._core.store.transaction():
            if self._host is None:
                self._host = Host(self._core, self._failures, self._feeds.intake)
        return self._host

    def started_host(self) -> "Host | None":
        return self._host

    def step(self) -> float:
        if self._host is None:
            if not self._loads_unasked():
                return UNTIL_WOKEN
            if (wait := self._load_at - self._core.clock.monotonic()) > 0:
                return wait
        host = self.host()
        if host.load_next():
            return 0.0
        if self._core.is_one_shot:
            return UNTIL_WOKEN
        return 1.0 if host.plugins and self._feeds.is_crowded() else host.sense()

    def observe(self, view: View) -> Iterable[Candidate]:
        return self._host.remarks(view) if self._host else ()

    def close(self) -> None:
        if self._host:
            self._host.close()

    def _service(self, url: str) -> Service | None:
        from orrin.plugin_host.channels import PluginService, offering

        host, scheme = self._host, url.partition("://")[0].lower()
        if not (host and offering(host.plugins, scheme)):
            return None
        return PluginService(lambda: host.plugins, scheme, url)

    def _loads_unasked(self) -> bool:
        """A replay or a simulation must repeat exactly, whatever is installed."""
        is_live = not isinstance(self._core.clock, VirtualClock)
        return is_live and self._core.settings.plugins and not self._core.is_one_shot
