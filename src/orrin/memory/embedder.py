"""The worker that gives each memory its vector."""

from collections.abc import Callable

from orrin.memory.encoder import Encoder
from orrin.memory.memories import Memories
from orrin.memory.model import Model
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind
from orrin.worker import UNTIL_WOKEN, Worker

BATCH = 16
_RETRY_WHILE_PAUSED = 15.0


class Embedder(Worker):
    def __init__(self, memories: Memories, model: Model, is_paused: Callable[[], bool]) -> None:
        self._memories = memories
        self._model = model
        self._is_paused = is_paused

    def step(self) -> float:
        if not (self._model.name and self._model.is_kept_up):
            return UNTIL_WOKEN
        if self._is_paused():
            return _RETRY_WHILE_PAUSED
        if (pause := self._model.fetch()) is not None:
            return pause
        encoder = self._model.load() if len(self._memories) else None
        if encoder and (embed(self._memories, encoder) or self._memories.vectors.load_more()):
            return 0.0
        return UNTIL_WOKEN


def embed(memories: Memories, encoder: Encoder, limit: int = BATCH) -> bool:
    """False if none was waiting. Each is encoded alone, so that its vector depends on no other."""
    waiting = memories.get(memories.vectors.missing(limit))
    vectors = [encoder.encode(_in_context(memory)) for memory in waiting]
    memories.vectors.add([memory.id for memory in waiting], vectors)
    return bool(waiting)


def _in_context(memory: Memory) -> str:
    file = origins.label(memory.origin) if memory.kind is MemoryKind.PASSAGE else None
    context = memory.speaker or memory.title or file
    return f"{context}: {memory.text}" if context else memory.text
