"""What every part stands on. All of it keeps its state in the store."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence

from orrin import faults
from orrin.clock import Clock
from orrin.config import Settings
from orrin.effects import ledger, notices, replies
from orrin.home import Home
from orrin.loop.telemetry import Telemetry
from orrin.memory.right_of_way import RightOfWay
from orrin.perception import inbox, troubles
from orrin.perception.host.probe import Probe
from orrin.runtime.jobs import Jobs
from orrin.selection import decisions, experience
from orrin.store import Store, checkpoints
from orrin.text.forgotten import Forgotten
from orrin.values.workspace import Commitment
from orrin.worker import Wake


class Core:
    migrations = (
        *checkpoints.MIGRATIONS,
        *faults.MIGRATIONS,
        *inbox.MIGRATIONS,
        *troubles.MIGRATIONS,
        *decisions.MIGRATIONS,
        *experience.MIGRATIONS,
        *ledger.MIGRATIONS,
        *notices.MIGRATIONS,
        *replies.MIGRATIONS,
    )

    def __init__(
        self, home: Home, store: Store, clock: Clock, settings: Settings, probe: Probe | None
    ) -> None:
        self.home = home
        self.store = store
        self.clock = clock
        self.settings = settings
        self.probe = probe
        self.bells: dict[str, threading.Event] = defaultdict(threading.Event)
        self.telemetry = Telemetry()
        self.right_of_way = RightOfWay()
        self.faults = faults.Faults(store, clock)
        self.inbox = inbox.Inbox(store, self.waker("loop"))
        self.troubles = troubles.Troubles(store, clock, self.inbox.post)
        self.jobs = Jobs(self.inbox.post, self.faults, self.waker("jobs"))
        self.decisions = decisions.Decisions(store, clock, self.waker("loop"))
        self.ledger = ledger.Ledger(store)
        self.notices = notices.Notices(store, clock)
        self.replies = replies.Replies(store)
        self.commitments: Callable[[], Sequence[Commitment]] = tuple
        self.watched: Callable[[], Sequence[str]] = tuple
        """These two span the parts, so the engine sets them once all are built."""

    def forget(self, forgotten: Forgotten) -> None:
        self.forget_in_traces(forgotten)
        self.notices.forget(forgotten)
        self.inbox.forget(forgotten)

    def forget_in_traces(self, forgotten: Forgotten) -> None:
        """The records of Orrin's own doings, and none that the user relies on."""
        saved = checkpoints.Checkpoints(self.store)
        for table in (self.decisions, self.replies, self.faults, saved):
            table.forget(forgotten)

    def is_paused(self) -> bool:
        """Whether a safety floor holds up heavy work."""
        return bool(self.telemetry.host.paused)

    def waker(self, worker: str) -> Wake:
        return self.bells[worker].set

    def on_activity(self, wake: Wake) -> None:
        """Call `wake` after each cycle that had something in focus."""
        self.telemetry.listen(lambda: wake() if self.telemetry.heartbeat.focus else None)
