"""The parts that last as long as the home is open. They keep their state in the store."""

import threading
from collections import defaultdict

from orrin.clock import Clock
from orrin.config import Settings
from orrin.effects.ledger import Ledger
from orrin.effects.notices import Notices
from orrin.effects.replies import Replies
from orrin.faults import Faults
from orrin.home import Home
from orrin.loop.telemetry import Telemetry
from orrin.memory.library import Library
from orrin.memory.memories import Memories
from orrin.perception.files.changes import Change, Verb
from orrin.perception.files.notifier import Notifier
from orrin.perception.files.rules import Role
from orrin.perception.files.watches import Watches
from orrin.perception.hints import Hints
from orrin.perception.host.probe import Probe
from orrin.perception.inbox import Inbox
from orrin.perception.logs.shelf import LogShelf
from orrin.perception.troubles import Troubles
from orrin.runtime.jobs import Jobs
from orrin.selection.decisions import Decisions
from orrin.store import Store
from orrin.values import origins


class Services:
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
        self.faults = Faults(store, clock)

        self.inbox = Inbox(store, self.bells["loop"].set)
        self.jobs = Jobs(self.inbox.post, self.faults, self.bells["jobs"].set)
        self.decisions = Decisions(store, clock, self.bells["loop"].set)
        self.ledger = Ledger(store)
        self.notices = Notices(store, clock)
        self.replies = Replies(store)

        self.memories = Memories(store, clock)
        self.library = Library(store, self.memories, self.bells["memory"].set)

        self.troubles = Troubles(store, clock, self.inbox.post)
        self.log_hints = Hints(self.bells["logs"].set)
        self.logs = LogShelf(store, self.troubles, self.log_hints)
        self.file_hints = Hints(self.bells["folders"].set)
        self.notifier = Notifier(self.file_hints)
        readers = {Role.DOCUMENT: self._on_document_change, Role.LOG: self.logs.on_change}
        self.watches = Watches(store, home.path, self.troubles, self.file_hints, readers)

    def look_around(self) -> None:
        """Have every watched path checked for changes."""
        self.file_hints.add(self.watches.roots())
        self.log_hints.add(self.logs.paths())

    def _on_document_change(self, change: Change) -> None:
        gone = change.path if change.verb in (Verb.DELETED, Verb.DROPPED) else change.moved_from
        if gone:
            self.library.remove(gone)
            self.troubles.forget(origins.of_file(gone))
        if gone != change.path:
            self.library.queue(change.path, urgent=change.verb is not Verb.FOUND)
