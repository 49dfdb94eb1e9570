"""Memory, and the workers that read and embed documents."""

from collections.abc import Iterable
from datetime import datetime
from datetime import time as time_of_day

from orrin.base.errors import InputError
from orrin.base.text.display import printable
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import mask_secrets
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.inner import Explainer, OfMessages
from orrin.core.loop.maintain import Expiring
from orrin.memory import erasures, exclusions, library, memories
from orrin.memory.answering.answerer import Answerer
from orrin.memory.daemon import MemoryDaemon
from orrin.memory.documents.dates import date_in_name
from orrin.memory.documents.parser import Parser
from orrin.memory.embedder import Embedder
from orrin.memory.model import Model
from orrin.memory.reader.reader import Installer, Reader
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
        has_reader = core.settings.embeddings and core.settings.reader
        name = core.settings.reader_model if has_reader else None
        self.reader = Reader(name, core.faults, core.is_paused)
        self.answerer = Answerer(self.memories, core.clock, self.reader.find)
        self._embedder = Embedder(
            self.memories,
            self.model,
            core.is_paused,
            core.reply_priority.yield_to_replies,
            lambda: core.is_one_shot,
        )

    def workers(self) -> Builders:
        return {
            "memory": self._daemon,
            "embedding": lambda: self._embedder,
            "reader": self._installer,
        }

    def explainers(self) -> Iterable[Explainer]:
        return [OfMessages(self.answerer.doubts)]

    def forget(self, forgotten: Forgotten) -> None:
        self.answerer.forget()
        self.reader.close()  # it holds the last passage that it read

    def close(self) -> None:
        self.model.close()
        self.reader.close()
        if self.reader.files:
            self.reader.files.close()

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
            if day := date_in_name(change.path):  # a daily note is of its day, whenever it is saved
                zone = self._core.clock.zone
                time = min(time, datetime.combine(day, time_of_day(23, 59), zone).timestamp())
            self.library.queue(change.path, time, urgent=change.verb is not Verb.FOUND)
            self._core.waker("reader")()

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

    def prepare_answer(self, question: str) -> None:
        self.prepare_recall()
        self._core.waker("reader")()
        self._core.driver.catch_up("reader")
        self.answerer.prepare(question)

    def progress(self) -> Progress:
        model, files = self.model, self.reader.files
        return Progress(
            unread=len(self.library),
            unembedded=self.memories.vectors.count_missing() if model.name else 0,
            recall=model.state(),
            has_model=model.encoder is not None,
            reader=self.reader.state(),
            is_downloading=model.is_downloading or bool(files and files.is_downloading),
        )

    def _installer(self) -> Installer:
        """One who only has logs watched needs no reader, and is spared its download."""
        core = self._core

        def is_wanted() -> bool:
            return not core.is_one_shot and bool(len(self.library) or self.memories.last_written())

        return Installer(self.reader, is_wanted, core.is_paused, core.clock.monotonic)

    def _daemon(self) -> MemoryDaemon:
        core = self._core
        return MemoryDaemon(
            store=core.store,
            clock=core.clock,
            library=self.library,
            parser=Parser(core.settings.longest_read),
            post=core.inbox.post,
            is_paused=core.is_paused,
            yield_to_replies=core.reply_priority.yield_to_replies,
        )
