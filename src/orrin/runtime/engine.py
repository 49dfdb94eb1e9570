"""One open home: its lock, its store, its workers and whatever drives them."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from random import Random

from orrin.clock import Clock
from orrin.config import Settings
from orrin.errors import DiskFullError
from orrin.functions.resting import GiveUp
from orrin.home import Home
from orrin.perception.host.probe import Probe
from orrin.runtime.core import Core
from orrin.runtime.forgetting import Forgetting
from orrin.runtime.services import SCHEMA, Services
from orrin.runtime.slots import Slot
from orrin.runtime.stepping import SteppingDriver
from orrin.runtime.supervisor import Supervisor
from orrin.runtime.wiring import build_loop
from orrin.selection.registry import Registry
from orrin.upkeep.custody import open_store


class Engine:
    def __init__(
        self, home: Home, clock: Clock, settings: Settings, probe: Probe | None, seed: int | None
    ) -> None:
        with ExitStack() as stack:
            home.claim()
            stack.callback(home.release)
            store = stack.enter_context(open_store(home, SCHEMA, clock))
            self.core = core = Core(home, store, clock, settings, probe)
            self.services = services = Services(core)
            core.commitments = lambda: [c for part in services.parts for c in part.commitments()]
            core.watched = services.folders.watches.roots
            self.registry = Registry(
                (function for part in services.parts for function in part.functions()),
                last_resort=GiveUp(core.notices, core.replies),
            )
            self._slots = self._make_slots(Random(seed))
            self._slots["loop"].worker()
            self.driver: SteppingDriver | Supervisor
            self.driver = SteppingDriver(self._slots, clock, services.look_around)
            stack.callback(self._stop)
            self._closing = stack.pop_all()

    def start(self, restart: Callable[[], None]) -> None:
        watch = self.services.upkeep.watch_disk()
        slots = self._slots | {"disk": Slot("disk", self.core.bells["disk"], lambda: watch)}
        self.driver = Supervisor(slots, self.services, restart)
        self.driver.start()

    def catch_up(self, worker: str) -> None:
        """Have a worker finish what it has in hand, unless it has a thread to do that on."""
        if isinstance(self.driver, SteppingDriver):
            self.driver.catch_up(worker)

    def is_cycling(self) -> bool:
        return isinstance(self.driver, Supervisor) and self.driver.is_cycling()

    def close(self) -> None:
        self._closing.close()

    def _stop(self) -> None:
        with suppress(DiskFullError):  # what the workers would save is of no consequence
            if isinstance(self.driver, SteppingDriver):
                self.services.upkeep.end_visit()
            if self.services.upkeep.keeper.is_owed:
                self.catch_up("backups")
            self.driver.stop()

    def _make_slots(self, random: Random) -> dict[str, Slot]:
        builders = {name: b for part in self.services.parts for name, b in part.workers().items()}
        builders["loop"] = lambda: Forgetting(
            self.services, lambda: build_loop(self.services, self.registry, random)
        )
        return {name: Slot(name, self.core.bells[name], b) for name, b in builders.items()}
