"""Memory, the daemon that reads documents into it, and conversation."""

from collections.abc import Iterable

from orrin.functions.conversation import Answer, Decline, Remember
from orrin.loop.maintain import Expiring
from orrin.memory import library, memories
from orrin.memory.daemon import MemoryDaemon
from orrin.perception.files.changes import Change, Verb
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.values import origins
from orrin.values.functions import Function
from orrin.values.workspace import Commitment


class MemoryPart(Part):
    migrations = (*memories.MIGRATIONS, *library.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        self._core = core
        self.memories = memories.Memories(core.store, core.clock)
        self.library = library.Library(core.store, self.memories, core.waker("memory"))

    def workers(self) -> Builders:
        return {"memory": self._daemon}

    def functions(self) -> Iterable[Function]:
        replies = self._core.replies
        return Answer(self.memories, replies), Remember(self.memories, replies), Decline(replies)

    def commitments(self) -> Iterable[Commitment]:
        return [Commitment("reading your documents", len(self.library))]

    def expiring(self) -> Iterable[Expiring]:
        return [self.memories]

    def on_change(self, change: Change) -> None:
        gone = change.path if change.verb in (Verb.DELETED, Verb.DROPPED) else change.moved_from
        if gone:
            self.library.remove(gone)
            self._core.troubles.forget(origins.of_file(gone))
        if gone != change.path:
            self.library.queue(change.path, urgent=change.verb is not Verb.FOUND)

    def _daemon(self) -> MemoryDaemon:
        core = self._core
        return MemoryDaemon(
            store=core.store,
            clock=core.clock,
            library=self.library,
            memories=self.memories,
            post=core.inbox.post,
            report_trouble=core.troubles.update,
            is_paused=lambda: bool(core.telemetry.host.paused),
        )
