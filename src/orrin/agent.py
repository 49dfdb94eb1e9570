"""The facade. The command line and the web API are thin layers over it."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import Self

from orrin.clock import Clock, SystemClock, VirtualClock
from orrin.config import Settings, load_settings
from orrin.effects import standard
from orrin.errors import InputError
from orrin.functions.reporting import Notify
from orrin.home import Home
from orrin.memory.memories import Draft
from orrin.perception.host.probe import Probe, SystemProbe
from orrin.runtime import builtins, wiring
from orrin.runtime.schema import SCHEMA
from orrin.runtime.services import Services
from orrin.runtime.stepping import SteppingDriver
from orrin.runtime.supervisor import Supervisor
from orrin.store import Store
from orrin.text.display import printable
from orrin.text.secrets import mask_secrets
from orrin.values import origins, percepts
from orrin.values.decisions import Decision
from orrin.values.functions import Function
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Credit
from orrin.values.reports import Notice, Reply, Status, Thought

LONGEST_MESSAGE = 100_000

StrPath = str | os.PathLike[str]


class Orrin:
    """One agent, with the only hold on its home until it is closed.

    Its workers run in the caller's thread, during the calls that need them, until `start` gives
    them threads of their own. Under a `VirtualClock` the host is sensed only through `probe`.
    """

    def __init__(
        self,
        home: StrPath | None = None,
        *,
        clock: Clock | None = None,
        seed: int | None = None,
        settings: Settings | None = None,
        probe: Probe | None = None,
    ) -> None:
        self.home = Home.default() if home is None else Home(home)
        self.settings = settings or load_settings(self.home.config)
        self.clock = clock or SystemClock(self.settings.zone)
        if probe is None and not isinstance(self.clock, VirtualClock):
            probe = SystemProbe()
        with ExitStack() as stack:
            self.home.claim()
            stack.callback(self.home.release)
            store = Store(self.home.database, SCHEMA)
            stack.callback(store.close)
            self._services = services = Services(self.home, store, self.clock, self.settings, probe)
            self._registry = builtins.registry(services)
            self._slots = wiring.slots(services, self._registry, Random(seed))
            self._slots["loop"].worker()
            self._driver: SteppingDriver | Supervisor
            self._driver = SteppingDriver(self._slots, self.clock, services.look_around)
            stack.callback(lambda: self._driver.stop())
            self._closing = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.close()

    def start(self, restart: Callable[[], None]) -> None:
        """Run in the background. `restart` is called if nothing short of a new process will do."""
        self._driver = Supervisor(self._slots, self._services, restart)
        self._driver.start()

    def is_cycling(self) -> bool:
        return isinstance(self._driver, Supervisor) and self._driver.is_cycling()

    def run_for(self, delta: timedelta) -> None:
        self._driver.run_for(delta.total_seconds())

    def settle(self) -> None:
        """Check the watched paths, and run until no work is pending."""
        self._driver.settle()

    def listening(self, listener: Callable[[], None]) -> AbstractContextManager[None]:
        """Within the block, call `listener` from the loop's thread after each cycle."""
        return self._services.telemetry.listening(listener)

    def register(self, function: Function) -> None:
        """Add a function for the bandit to choose from."""
        self._registry.register(function)

    def watch(self, path: StrPath) -> str:
        """Watch a folder or file from now on, across restarts. Returns its full path."""
        return self._services.watches.add(Path(path))

    def unwatch(self, path: StrPath) -> str:
        """Stop watching a path, and drop what was read from its documents."""
        return self._services.watches.remove(Path(path))

    def say(self, text: str) -> Reply:
        """The message is committed before it is answered, and is answered even after a crash."""
        services = self._services
        message = services.inbox.post(percepts.message(_accepted(text), self.clock.time()))
        self._driver.cycle_until(lambda: services.replies.to(message) is not None)
        reply = services.replies.to(message)
        assert reply is not None
        return Reply(reply.text, reply.decision, services.memories.get(reply.sources))

    def remember(
        self,
        text: str,
        *,
        speaker: str | None = None,
        time: datetime | None = None,
        thread: str | None = None,
    ) -> int:
        """Store a memory, and return its id. `thread` groups consecutive turns."""
        return self._services.memories.add(
            Draft(
                text=_accepted(text),
                origin=origins.USER,
                kind=MemoryKind.TOLD,
                time=self.clock.timestamp(time) if time else self.clock.time(),
                speaker=speaker and printable(speaker),
                thread=thread and printable(str(thread)),
            )
        )

    def recall(self, query: str, k: int = 10) -> list[Memory]:
        """At most `k` memories, best first. Looking changes nothing."""
        return self._services.memories.search(printable(query), max(k, 0))

    def notices(self, *, held: bool = False, after: int = 0) -> list[Notice]:
        """Those that interrupted the user, or else those held back; oldest first."""
        return self._services.notices.all(held=held, after=after)

    def rate(self, notice_id: int, *, useful: bool) -> Notice:
        """Say whether a notice was worth an interruption, or a held one would have been."""
        services = self._services
        with services.store.transaction():
            notice = services.notices.rate(notice_id, useful=useful)
            amount, verdict = (
                (standard.USEFUL, "useful") if useful else (standard.NOT_USEFUL, "not useful")
            )
            reason = f"you rated notice {notice.id} {verdict}"
            services.decisions.credit(Credit(notice.decision, amount, reason, Notify.spec.name))
        self._driver.cycle_until(lambda: not services.decisions.has_credit_due())
        return notice

    def why(self, decision: int | None = None) -> Decision:
        """A stored decision; by default, the one behind the last notice or reply."""
        decisions = self._services.decisions
        return decisions.latest() if decision is None else decisions.get(decision)

    def thoughts(self, *, after: int = 0, limit: int = 100) -> list[Thought]:
        """The workspace's latest winners, oldest first. `after` is a decision's id."""
        return self._services.decisions.thoughts(after, limit)

    def status(self) -> Status:
        services = self._services
        beat = services.telemetry.heartbeat
        return Status(
            running=self.is_cycling(),
            cycles=beat.tally.cycles,
            ignitions=beat.tally.ignitions,
            memories=len(services.memories),
            llm_calls=beat.tally.llm_calls,
            notices=services.notices.count(held=False),
            held=services.notices.count(held=True),
            waiting=len(services.inbox),
            unread=len(services.library),
            closed_seconds=beat.tally.closed_seconds,
            focus=beat.focus,
            paused=services.telemetry.host.paused,
            signals={str(name): round(v, 3) for name, v in beat.levels.signals.items()},
            demands={str(name): round(v, 3) for name, v in beat.levels.demands.items()},
            watches=services.watches.report(),
            faults=services.faults.all(),
        )


def _accepted(text: str) -> str:
    if len(text) > LONGEST_MESSAGE:
        raise InputError(f"that is over {LONGEST_MESSAGE:,} characters; watch it as a file instead")
    if not text.strip():
        raise InputError("there is no text in that message")
    return mask_secrets(printable("\n".join(text.strip().splitlines())))
