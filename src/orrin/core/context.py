"""What every feature stands on. All of it keeps its state in the store."""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Protocol, TypeVar, cast

from orrin.base.clock import Clock
from orrin.base.home import Home
from orrin.base.settings import Settings
from orrin.base.store import Store, checkpoints
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import Wake
from orrin.core import faults, inbox
from orrin.core.effects import ledger, notices, replies
from orrin.core.feature import Feature
from orrin.core.jobs import Jobs
from orrin.core.priority import ReplyPriority
from orrin.core.resting import GiveUp
from orrin.core.selection import decisions, experience, precedents
from orrin.core.selection.registry import Registry
from orrin.core.telemetry import Telemetry
from orrin.values.host import Probe
from orrin.values.workspace import Commitment

F = TypeVar("F", bound=Feature)


class Driver(Protocol):
    """Whatever steps the workers: threads in a live run, or else the caller."""

    def cycle_until(self, done: Callable[[], bool]) -> None: ...

    def catch_up(self, worker: str) -> None:
        """Have a worker finish what it has in hand, unless it has a thread to do that on."""

    def is_cycling(self) -> bool: ...


class Core:
    migrations = (
        *checkpoints.MIGRATIONS,
        *faults.MIGRATIONS,
        *inbox.MIGRATIONS,
        *decisions.MIGRATIONS,
        *experience.MIGRATIONS,
        *ledger.MIGRATIONS,
        *notices.MIGRATIONS,
        *replies.MIGRATIONS,
        *precedents.MIGRATIONS,
    )
    driver: Driver

    def __init__(
        self, home: Home, store: Store, clock: Clock, settings: Settings, probe: Probe | None
    ) -> None:
        self.home = home
        self.store = store
        self.clock = clock
        self.settings = settings
        self.probe = probe
        self.is_one_shot = False
        """It is open for one command, so background work is left for the daemon."""
        self.wake_events: dict[str, threading.Event] = defaultdict(threading.Event)
        self.telemetry = Telemetry()
        self.reply_priority = ReplyPriority()
        self.faults = faults.Faults(store, clock)
        self.inbox = inbox.Inbox(store, self.waker("loop"))
        self.jobs = Jobs(self.inbox.post, self.faults, self.waker("jobs"))
        self.decisions = decisions.Decisions(store, clock, self.waker("loop"))
        self.precedents = precedents.Precedents(store)
        self.ledger = ledger.Ledger(store)
        self.notices = notices.Notices(store, clock)
        self.replies = replies.Replies(store)
        self.registry = Registry(last_resort=GiveUp(self.notices, self.replies))
        self.features: dict[str, Feature] = {}
        """By name. Under a virtual clock, their workers step in this order."""
        self._built: dict[type[Feature], Feature] = {}

    def feature(self, kind: type[F]) -> F:
        """The only one of its kind, built when it is first asked for."""
        if kind not in self._built:
            self._built[kind] = kind(self)
        return cast(F, self._built[kind])

    def commitments(self) -> list[Commitment]:
        return [each for feature in self.features.values() for each in feature.commitments()]

    def rescan(self) -> None:
        for feature in self.features.values():
            feature.rescan()

    def erase_remnants(self, *, copies_too: bool = True) -> None:
        """Leave nothing that was deleted in the database's files, or in an automatic backup."""
        try:
            self.store.erase_remnants()
        finally:
            if copies_too and not self.store.damage:  # or they would be all that is left
                for feature in self.features.values():
                    feature.replace_copies()

    def forget(self, forgotten: Forgotten) -> None:
        self.forget_in_traces(forgotten)
        self.notices.forget(forgotten)
        self.inbox.forget(forgotten)
        for name, feature in self.features.items():
            with self.faults.boundary(f"forgetting in {name}"):
                feature.forget(forgotten)

    def forget_in_traces(self, forgotten: Forgotten) -> None:
        """The records of Orrin's own doings, and none that the user relies on."""
        saved = checkpoints.Checkpoints(self.store)
        for table in (self.decisions, self.precedents, self.replies, self.faults, saved):
            table.forget(forgotten)

    def is_paused(self) -> bool:
        """Whether a safety floor holds up heavy work."""
        return bool(self.telemetry.host.paused)

    def waker(self, worker: str) -> Wake:
        return self.wake_events[worker].set

    def on_activity(self, wake: Wake) -> None:
        """Call `wake` after each cycle that had something in focus."""
        self.telemetry.listen(lambda: wake() if self.telemetry.heartbeat.focus else None)
