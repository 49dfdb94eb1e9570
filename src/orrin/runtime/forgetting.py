"""Carries out what the user has asked to have forgotten, between two cycles."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from orrin.runtime.services import Services
from orrin.worker import Worker


class Forgetting(Worker):
    """It wraps the loop, whose state may quote a memory and would write it back to the store."""

    def __init__(self, services: Services, build_loop: Callable[[], Worker]) -> None:
        self._services = services
        self._build_loop = build_loop
        self._loop = build_loop()

    def step(self) -> float:
        erasures = self._services.memory.erasures
        if ids := erasures.pending():
            with self._erasing(lambda: erasures.finish(ids)):
                self._forget_memories(ids)
        if erasures.pending_words():
            with self._erasing(erasures.finish_words):
                self._services.core.forget_in_traces(erasures.delete_words())
        return self._loop.step()

    def close(self) -> None:
        self._loop.close()

    @contextmanager
    def _erasing(self, finish: Callable[[], None]) -> Iterator[None]:
        with self._services.core.store.transaction():
            self._loop.close()
            yield
        self._loop = self._build_loop()
        try:
            self._services.upkeep.erase_remnants()
        finally:  # a disk too full for the copy is reported, and must not stop the loop for good
            finish()

    def _forget_memories(self, ids: list[int]) -> None:
        core, memory = self._services.core, self._services.memory
        memories = memory.memories.get(ids)
        memory.library.keep_out(memories)
        forgotten = memory.erasures.delete(memories)
        core.forget(forgotten)
        for part in self._services.parts:
            with core.faults.boundary(f"forgetting in {type(part).__name__}"):
                part.forget(forgotten)
