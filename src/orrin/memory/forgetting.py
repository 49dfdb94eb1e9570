"""Carries out what the user has asked to have forgotten, between two cycles."""

from collections.abc import Callable, Sequence

from orrin.base.worker import Worker
from orrin.core.context import Core
from orrin.memory.erasures import Erasures
from orrin.memory.keywords import Keywords


class Forgetting(Worker):
    """It wraps the loop, whose state may quote a memory and would write it back to the store."""

    def __init__(
        self, core: Core, erasures: Erasures, keywords: Keywords, build_loop: Callable[[], Worker]
    ) -> None:
        self._core = core
        self._erasures = erasures
        self._keywords = keywords
        self._build_loop = build_loop
        self._loop = build_loop()

    def step(self) -> float:
        core, erasures = self._core, self._erasures
        if ids := erasures.pending():
            self._rebuilding(lambda: core.forget(erasures.delete()))
            try:
                core.erase_remnants()
            finally:  # a disk too full for the copy is reported, and must not stop the loop
                erasures.finish(ids)
        if requests := erasures.pending_words():
            self._rebuilding(lambda: self._forget_words(requests))
            try:
                erasures.words_were_found |= any(
                    feature.has_copy_of(words)
                    for feature in core.features.values()
                    for words, _ in requests
                )
                core.erase_remnants(copies_too=erasures.words_were_found)
            finally:
                erasures.finish_words()
        return self._loop.step()

    def close(self) -> None:
        self._loop.close()

    def _rebuilding(self, forget: Callable[[], None]) -> None:
        with self._core.store.transaction():
            self._loop.close()
            forget()
        self._loop = self._build_loop()

    def _forget_words(self, requests: Sequence[tuple[str, bool]]) -> None:
        erasures = self._erasures
        erasures.words_were_found = False
        for words, is_everywhere in requests:
            forgotten = erasures.of_words(words)
            if is_everywhere and words:
                self._core.forget(forgotten)
            else:
                self._core.forget_in_traces(forgotten)
            # A request with no words was cut short by a crash, after they had been found.
            erasures.words_were_found |= forgotten.was_found or not words
        erasures.blank_words()
        self._keywords.purge()
