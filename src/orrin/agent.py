"""The facade: one agent, with each feature's operations under its documented name."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import timedelta
from typing import Self, TypeVar

from orrin.actions.operations import Actions
from orrin.base.clock import Clock, SystemClock, VirtualClock
from orrin.base.home import Home
from orrin.base.settings import Settings, load_settings
from orrin.checks.operations import Checks
from orrin.clients.operations import Clients
from orrin.conversation.operations import ConversationOperations
from orrin.core.operations import Operations
from orrin.dashboard.operations.activity import Feed
from orrin.dashboard.operations.archive import Archive
from orrin.dashboard.operations.cognition import Brain, Learning
from orrin.dashboard.operations.preferences import Preferences
from orrin.delivery.operations import Channels
from orrin.goals.operations import Goals
from orrin.incidents.operations import Incidents
from orrin.llm.operations import Llm
from orrin.memory.operations import MemoryOperations
from orrin.native.operations import Native
from orrin.notices.operations import NoticeOperations
from orrin.plugin_host.operations import Plugins
from orrin.runtime.engine import Engine
from orrin.runtime.wiring import WIRING
from orrin.senses.feeds.operations import Sources
from orrin.senses.files.operations import FileOperations
from orrin.senses.host.probe import SystemProbe
from orrin.skills.operations import Skills
from orrin.skills.types import GivenExamples, SkillReport
from orrin.status.operations import StatusOperations
from orrin.upkeep.operations import Upkeep
from orrin.values.functions import Function
from orrin.values.host import Probe

T = TypeVar("T", bound=Operations)


@dataclass(frozen=True)
class Connections:
    sources: Sources
    plugins: Plugins
    clients: Clients


class Orrin(
    ConversationOperations, MemoryOperations, FileOperations, NoticeOperations, StatusOperations
):
    """One agent, with the only hold on its home until it is closed.

    Its workers run in the caller's thread, during the calls that need them, until `start` gives
    them threads of their own. Under a `VirtualClock` the host is sensed only through `probe`.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        clock: Clock | None = None,
        seed: int | None = None,
        settings: Settings | None = None,
        probe: Probe | None = None,
    ) -> None:
        self.home = Home.default() if home is None else Home(home)
        self.settings = settings or load_settings(self.home.config)
        self.clock = clock or SystemClock(self.settings.time_zone)
        if probe is None and not isinstance(self.clock, VirtualClock):
            probe = SystemProbe()
        self._engine = Engine(WIRING, self.home, self.clock, self.settings, probe, seed)
        super().__init__(core := self._engine.core)
        self.incidents = Incidents(core)
        self.checks = Checks(core)
        self.actions = Actions(core)
        self.goals = Goals(core)
        self.channels = Channels(core)
        self.feed = Feed(core)
        self.archive = Archive(core)
        self.brain = Brain(core)
        self.learning = Learning(core)
        self.preferences = Preferences(core)
        self.llm = Llm(core)
        self.skills = Skills(core)
        self.native = Native(core)
        self.connections = Connections(Sources(core), Plugins(core), Clients(core))
        self.upkeep = Upkeep(core)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    def use(self, operations: type[T]) -> T:
        """Any feature's operations. A running daemon's client has the same call."""
        return operations(self._core)

    def start(self, restart: Callable[[], None]) -> None:
        """Run in the background. `restart` is called if nothing short of a new process will do."""
        self._engine.start(restart)

    def skip_background_work(self) -> None:
        """For one command: leave downloads, training and any backlog of vectors to the daemon."""
        self._core.is_one_shot = True

    def is_cycling(self) -> bool:
        return self._engine.driver.is_cycling()

    def run_for(self, delta: timedelta) -> None:
        self._engine.driver.run_for(delta.total_seconds())

    def settle(self) -> None:
        """Check the watched paths, and run until no work is pending."""
        self._engine.driver.settle()

    def listening(self, listener: Callable[[], None]) -> AbstractContextManager[None]:
        """Within the block, call `listener` from the loop's thread after each cycle."""
        return self._core.telemetry.listening(listener)

    def register(self, function: Function) -> None:
        """Add a function for the bandit to choose from."""
        self._core.registry.register(function)

    def learn_skill(self, name: str, examples: GivenExamples) -> SkillReport:
        """Write, check and register a skill. An example is a list of inputs, and an output."""
        return self.skills.learn(name, examples)

    def add_skill(self, name: str, source: str, examples: GivenExamples) -> SkillReport:
        """The same checks for given source, which defines `run(*inputs)`."""
        return self.skills.add(name, source, examples)

    def run_skill(self, name: str, *inputs: str) -> str:
        """Like the two calls above, it raises `SkillError` on refusal or failure."""
        return self.skills.call(name, *inputs)
