"""One open home: its lock, its store, its workers and whatever drives them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from random import Random

from orrin.base.clock import Clock
from orrin.base.errors import DiskFullError
from orrin.base.home import Home
from orrin.base.settings import Settings
from orrin.base.store import Migration
from orrin.core.context import Core
from orrin.core.feature import Feature
from orrin.memory.forgetting import Forgetting
from orrin.memory.wiring import MemoryFeature
from orrin.runtime.features import subclasses_in
from orrin.runtime.loop import build_loop
from orrin.runtime.slots import Slot
from orrin.runtime.stepping import SteppingDriver
from orrin.runtime.supervisor import Supervisor
from orrin.upkeep.opening import open_store
from orrin.upkeep.wiring import UpkeepFeature
from orrin.values.host import Probe

Wiring = Mapping[str, type[Feature]]


def wiring_of(features: Sequence[str]) -> Wiring:
    return dict(subclasses_in("wiring", Feature, features))


def schema_of(wiring: Wiring) -> tuple[Migration, ...]:
    """The store runs, in this order, the migrations that a database lacks."""
    return (*Core.migrations, *(each for kind in wiring.values() for each in kind.migrations))


class Engine:
    driver: SteppingDriver | Supervisor

    def __init__(
        self,
        wiring: Wiring,
        home: Home,
        clock: Clock,
        settings: Settings,
        probe: Probe | None,
        seed: int | None,
    ) -> None:
        """Only a home that will be thrown away can do without some of the features."""
        with ExitStack() as stack:
            home.claim()
            stack.callback(home.release)
            store = stack.enter_context(open_store(home, schema_of(wiring), clock))
            self.core = core = Core(home, store, clock, settings, probe)
            core.features.update({name: core.feature(kind) for name, kind in wiring.items()})
            for feature in core.features.values():
                for function in feature.functions():
                    core.registry.register(function)
            for feature in core.features.values():
                feature.open()
                stack.callback(feature.close)
            self._slots = self._make_slots(Random(seed))
            self._slots["loop"].worker()
            core.driver = self.driver = SteppingDriver(self._slots, clock, core.rescan)
            stack.callback(self._stop)
            self._closing = stack.pop_all()

    def start(self, restart: Callable[[], None]) -> None:
        core, watch = self.core, self.core.feature(UpkeepFeature).watch_disk()
        slots = self._slots | {"disk": Slot("disk", core.wake_events["disk"], lambda: watch)}
        core.driver = self.driver = Supervisor(slots, core, restart)
        self.driver.start()

    def close(self) -> None:
        self._closing.close()

    def _stop(self) -> None:
        upkeep = self.core.feature(UpkeepFeature)
        with suppress(DiskFullError):  # what the workers would save is of no consequence
            if isinstance(self.driver, SteppingDriver):
                upkeep.end_visit()
            if upkeep.scheduler.is_owed:
                self.driver.catch_up("backups")
            self.driver.stop()

    def _make_slots(self, random: Random) -> dict[str, Slot]:
        core, memories = self.core, self.core.feature(MemoryFeature)
        builders = {name: b for f in core.features.values() for name, b in f.workers().items()}
        builders["loop"] = lambda: Forgetting(
            core, memories.erasures, memories.memories.keywords, lambda: build_loop(core, random)
        )
        return {name: Slot(name, core.wake_events[name], build) for name, build in builders.items()}
