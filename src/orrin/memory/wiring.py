"""Memory, and the workers that read and embed documents."""

from collections.abc import Iterable

from orrin.base.errors import InputError
from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.memory import erasures, exclusions, library, memories
from orrin.memory.daemon import MemoryDaemon
from orrin.memory.documents.reader import Reader
from orrin.memory.embedder import Embedder
from orrin.memory.model import Model
from orrin.senses.files.changes import Change, Verb
from orrin.senses.files.rules import Role
from orrin.senses.files.wiring import FilesFeature
from orrin.values.reports import Progress
from orrin.values.workspace import Commitment

EMBEDDED_IN_PASSING = 32
LONGEST_MESSAGE = 100_000


class MemoryFeature(Feature):
    migrations = (
        *memories.MIGRATIONS,
        *library.MIGRATIONS,
        *erasures.MIGRATIONS,
        *exclusions.MIGRATIONS,
    )

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        files = core.feature(FilesFeature)
        files.readers[Role.DOCUMENT] = self._on_change
        self.memories = memories.Memories(core.store, core.clock, core.waker("embedding"))
        kept_out = exclusions.Exclusions(core.store, self.memories)
        self.library = library.Library(core.store, self.memories, kept_out, core.waker("memory"))
        self.erasures = erasures.Erasures(
            core.store, self.memories, kept_out, files.watches.paths, core.waker("loop")
        )
        name = core.settings.embedding_model if core.settings.embeddings else None
        self.model = Model(name, self.memories.vectors, core.faults)
        self._embedder = Embedder(
            self.memories,
            self.model,
            core.is_paused,
            core.reply_priority.yield_to_replies,
            lambda: core.is_one_shot,
        )

    def workers(self) -> Builders:
        return {"memory": self._daemon, "embedding": lambda: self._embedder}

    def commitments(self) -> Iterable[Commitment]:
        return [Commitment("reading your documents", self.library.place())]

    def expiring(self) -> Iterable[Expiring]:
        return [self.memories]

    def _on_change(self, change: Change) -> None:
        gone = change.path if change.verb in (Verb.DELETED, Verb.DROPPED) else change.moved_from
        if gone:
            self.library.remove(gone)
        if gone != change.path:
            now = self._core.clock.time()
            is_fresh = change.verb in (Verb.CREATED, Verb.CHANGED)
            time = now if is_fresh else min(max(change.signature.modified // 10**9, 0), now)
            self.library.queue(change.path, time, urgent=change.verb is not Verb.FOUND)

    def accepted(self, text: str) -> str:
        """What the user typed, as it may be stored."""
        if len(text) > LONGEST_MESSAGE:
            raise InputError(
                f"that is over {LONGEST_MESSAGE:,} characters; watch it as a file instead"
            )
        if not text.strip():
            raise InputError("there is no text in that message")
        return mask_secrets(printable("\n".join(text.strip().splitlines())))

    def prepare_recall(self) -> None:
        """Where no worker keeps the vectors up, a search makes those that are most wanted."""
        self._core.driver.catch_up("embedding")
        if self._core.is_one_shot and len(self.memories) and (encoder := self.model.load()):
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
            yield_to_replies=core.reply_priority.yield_to_replies,
        )
