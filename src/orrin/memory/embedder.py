"""The worker that gives each memory its vector."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from orrin.base.worker import UNTIL_WOKEN, WHILE_PAUSED, Worker
from orrin.memory.encoder import Encoder
from orrin.memory.memories import Memories
from orrin.memory.model import Model
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

BATCH = 16

_WORD = re.compile(r"\b[^\W\d_]{2,}\b")


@dataclass(frozen=True)
class Embedder(Worker):
    memories: Memories
    model: Model
    is_paused: Callable[[], bool]
    yield_to_replies: Callable[[], None]
    is_one_shot: Callable[[], bool]

    def step(self) -> float:
        if not self.model.name or self.is_one_shot():
            return UNTIL_WOKEN
        if self.is_paused():
            return WHILE_PAUSED
        if (pause := self.model.fetch()) is not None:
            return pause
        encoder = self.model.load() if len(self.memories) else None
        if encoder and (self.embed(encoder, BATCH) or self.memories.vectors.load_more()):
            return 0.0
        return UNTIL_WOKEN

    def embed(self, encoder: Encoder, limit: int) -> bool:
        """False if none was waiting. Each is encoded alone, so its vector depends on no other."""
        waiting, vectors = self.memories.get(self.memories.vectors.missing(limit)), []
        for memory in waiting:
            vectors.append(encoder.encode(_in_context(memory)))
            self.yield_to_replies()
        self.memories.vectors.add([memory.id for memory in waiting], vectors)
        return bool(waiting)


def _in_context(memory: Memory) -> str:
    """A log line's times and ids are most of its tokens, and none of its meaning."""
    if origins.kind(memory.origin) == "log":
        return " ".join(_WORD.findall(memory.text))
    file = origins.label(memory.origin) if memory.kind is MemoryKind.PASSAGE else None
    context = memory.speaker or memory.title or file
    return f"{context}: {memory.text}" if context else memory.text
