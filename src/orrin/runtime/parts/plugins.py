"""Sensors, functions and peers from other packages."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from orrin.clock import VirtualClock
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.feeds import FeedsPart
from orrin.runtime.plugins import breakages
from orrin.text.forgotten import Forgotten
from orrin.values.functions import Function
from orrin.values.peers import Peer, View
from orrin.values.workspace import Candidate
from orrin.worker import UNTIL_WOKEN, Worker

if TYPE_CHECKING:
    from orrin.runtime.plugins.host import Host

LOAD_AFTER = 2.0
"""Seconds. The search of the installed packages is kept out of the daemon's start."""


class PluginsPart(Part, Worker):
    """It is also the worker that loads the plug-ins, and the peer that speaks for theirs."""

    migrations = breakages.MIGRATIONS
    name = "plug-ins"

    def __init__(self, core: Core, feeds: FeedsPart, is_passing: Callable[[], bool]) -> None:
        self._core = core
        self._feeds = feeds
        self._is_passing = is_passing
        self._breakages = breakages.Breakages(core.store, core.clock, core.inbox.post)
        self._host: Host | None = None
        self._load_at = core.clock.monotonic() + LOAD_AFTER
        self.register: Callable[[Function], None] = lambda _: None
        """The registry's, which is built after the parts."""

    def workers(self) -> Builders:
        return {"plugins": lambda: self}

    def peers(self) -> Iterable[Peer]:
        return [self]

    def forget(self, forgotten: Forgotten) -> None:
        self._breakages.forget(forgotten)

    def host(self) -> "Host":
        """Asking for it has the plug-ins loaded."""
        from orrin.runtime.plugins.host import Host

        with self._core.store.transaction():
            if self._host is None:
                self._host = Host(self._core, self._breakages, self._feeds.intake, self.register)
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
        if self._is_passing():
            return UNTIL_WOKEN
        return 1.0 if host.plugins and self._feeds.is_crowded() else host.sense()

    def observe(self, view: View) -> Iterable[Candidate]:
        return self._host.remarks(view) if self._host else ()

    def close(self) -> None:
        if self._host:
            self._host.close()

    def _loads_unasked(self) -> bool:
        """A replay or a simulation must repeat exactly, whatever is installed."""
        is_live = not isinstance(self._core.clock, VirtualClock)
        return is_live and self._core.settings.plugins and not self._is_passing()
