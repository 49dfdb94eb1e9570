"""Carries out what the user has asked to have forgotten, between two cycles."""

from collections.abc import Callable, Sequence

from orrin.runtime.services import Services
from orrin.text.forgotten import Forgotten
from orrin.worker import Worker


class Forgetting(Worker):
    """It wraps the loop, whose state may quote a memory and would write it back to the store."""

    def __init__(self, services: Services, build_loop: Callable[[], Worker]) -> None:
        self._services = services
        self._build_loop = build_loop
        self._loop = build_loop()

    def step(self) -> float:
        erasures, upkeep = self._services.memory.erasures, self._services.upkeep
        if ids := erasures.pending():
            self._rebuilding(lambda: self._forget_everywhere(erasures.delete()))
            try:
                upkeep.erase_remnants()
            finally:  # a disk too full for the copy is reported, and must not stop the loop
                erasures.finish(ids)
        if requests := erasures.pending_words():
            self._rebuilding(lambda: self._forget_words(requests))
            try:
                erasures.words_were_found |= any(upkeep.is_backed_up(each) for each, _ in requests)
                upkeep.erase_remnants(backups_too=erasures.words_were_found)
            finally:
                erasures.finish_words()
        return self._loop.step()

    def close(self) -> None:
        self._loop.close()

    def _rebuilding(self, forget: Callable[[], None]) -> None:
        with self._services.core.store.transaction():
            self._loop.close()
            forget()
        self._loop = self._build_loop()

    def _forget_words(self, requests: Sequence[tuple[str, bool]]) -> None:
        memory = self._services.memory
        memory.erasures.words_were_found = False
        for words, is_everywhere in requests:
            forgotten = Forgotten([], frozenset(), words)
            if is_everywhere and words:
                self._forget_everywhere(forgotten)
            else:
                self._services.core.forget_in_traces(forgotten)
            # A request with no words was cut short by a crash, after they had been found.
            memory.erasures.words_were_found |= forgotten.was_found or not words
        memory.erasures.blank_words()
        memory.memories.keywords.purge()

    def _forget_everywhere(self, forgotten: Forgotten) -> None:
        core = self._services.core
        core.forget(forgotten)
        for part in self._services.parts:
            with core.faults.boundary(f"forgetting in {type(part).__name__}"):
                part.forget(forgotten)
