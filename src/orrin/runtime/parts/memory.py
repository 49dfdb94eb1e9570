"""Memory, the workers that read and embed documents, and conversation."""

from collections.abc import Iterable

from orrin.functions.accounting import TellActivity, TellChanges, TellReason
from orrin.functions.conversation import Answer, Decline, Forget, Greet, Refer, Remember, Unlearn
from orrin.loop.maintain import Expiring
from orrin.memory import erasures, library, memories
from orrin.memory.daemon import MemoryDaemon
from orrin.memory.documents.reader import Reader
from orrin.memory.embedder import Embedder
from orrin.memory.model import Model
from orrin.perception.files.changes import Change, Verb
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.values.functions import Function
from orrin.values.reports import Progress
from orrin.values.workspace import Commitment

EMBEDDED_IN_PASSING = 32


class MemoryPart(Part):
    migrations = (*memories.MIGRATIONS, *library.MIGRATIONS, *erasures.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        self._core = core
        self.memories = memories.Memories(core.store, core.clock, core.waker("embedding"))
        self.library = library.Library(core.store, self.memories, core.waker("memory"))
        self.erasures = erasures.Erasures(
            core.store, self.memories, self.library, core.waker("loop")
        )
        name = core.settings.embedding_model if core.settings.embeddings else None
        self.model = Model(name, self.memories.vectors, core.faults)
        self.right_of_way = core.right_of_way
        self.refer_question: Refer = lambda *_: False
        self.refer_request: Refer = lambda *_: False
        """A later part may take over a reply to a question, or to a request that is declined."""
        self.unlearn: Unlearn = lambda _: False
        self._embedder = Embedder(
            self.memories, self.model, core.is_paused, self.right_of_way.give_way
        )

    def workers(self) -> Builders:
        return {"memory": self._daemon, "embedding": lambda: self._embedder}

    def functions(self) -> Iterable[Function]:
        core, replies = self._core, self._core.replies
        return (
            Answer(self.memories, replies, core.clock, self.refer_question),
            Remember(self.memories, replies),
            Forget(self.erasures, replies, self.unlearn),
            TellActivity(core.decisions, replies, core.commitments, core.watched),
            TellReason(core.decisions, replies),
            TellChanges(self.memories, replies, core.clock),
            Greet(replies),
            Decline(replies, self.refer_request),
        )

    def commitments(self) -> Iterable[Commitment]:
        return [Commitment("reading your documents", self.library.place())]

    def expiring(self) -> Iterable[Expiring]:
        return [self.memories]

    def on_change(self, change: Change) -> None:
        gone = change.path if change.verb in (Verb.DELETED, Verb.DROPPED) else change.moved_from
        if gone:
            self.library.remove(gone)
        if gone != change.path:
            now = self._core.clock.time()
            is_fresh = change.verb in (Verb.CREATED, Verb.CHANGED)
            time = now if is_fresh else min(max(change.stamp.modified // 10**9, 0), now)
            self.library.queue(change.path, time, urgent=change.verb is not Verb.FOUND)

    def embed_in_passing(self) -> None:
        """Where no worker keeps the vectors up, a search makes those that are most wanted."""
        if not self.model.is_kept_up and len(self.memories) and (encoder := self.model.load()):
            self._embedder.embed(encoder, EMBEDDED_IN_PASSING)

    def progress(self) -> Progress:
        model = self.model
        return Progress(
            unread=len(self.library),
            unembedded=self.memories.vectors.count_missing() if model.name else 0,
            recall=model.state(),
            has_model=model.encoder is not None,
            is_downloading=model.is_downloading,
        )

    def _daemon(self) -> MemoryDaemon:
        core = self._core
        return MemoryDaemon(
            store=core.store,
            clock=core.clock,
            library=self.library,
            reader=Reader(core.settings.longest_read),
            post=core.inbox.post,
            is_paused=core.is_paused,
            give_way=self.right_of_way.give_way,
        )
