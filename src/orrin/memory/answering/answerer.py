"""Keeps the inquiry into the question that is being answered, for the loop's stages to share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from orrin.base.clock import Clock
from orrin.core.loop.inner import Evidence, Hypothesis
from orrin.memory.answering.inquiry import Allows, Inquiry
from orrin.memory.answering.quotes import Answer
from orrin.memory.answering.reading import Find
from orrin.memory.memories import Memories
from orrin.values.functions import Moment
from orrin.values.memories import Memory


class Answerer:
    def __init__(self, memories: Memories, clock: Clock, find: Find) -> None:
        self._memories = memories
        self._clock = clock
        self._find = find
        self._prepared: Inquiry | None = None
        self._current: Inquiry | None = None
        self._allows: Allows | None = None

    def prepare(self, question: str) -> None:
        """In the asker's thread, so that the loop does not wait while the reader starts."""
        self._prepared = self._inquire(question)

    def recall(self, question: str) -> list[Memory]:
        """What was prepared is used once, and only if none of it has since been erased."""
        inquiry, self._prepared = self._prepared, None
        if self._allows or inquiry is None or inquiry.text != question or not inquiry.is_intact():
            inquiry = self._inquire(question, self._allows)
        self._current = inquiry
        return inquiry.recalled

    @contextmanager
    def limited_to(self, allows: Allows) -> Iterator[None]:
        """For the loop: a question that is recalled for within the block sees nothing else."""
        self._allows = allows
        try:
            yield
        finally:
            self._allows = None

    def about(self, question: str) -> Inquiry:
        if self._current is None or self._current.text != question:
            self._current = self._inquire(question)
        return self._current

    def finish(self) -> None:
        self._current = None

    def forget(self) -> None:
        self._prepared = self._current = None

    def doubts(self, moment: Moment) -> Iterator[Hypothesis]:
        """For the inner loop: where a surer answer to the message in focus might be."""
        inquiry = self._current
        if not (moment.message and inquiry) or inquiry.is_sure():
            return
        if tuple(inquiry.recalled) == moment.memories:
            yield Hypothesis(
                "another fact names who is meant", 0.9, _as_evidence(inquiry.search_again)
            )
            yield Hypothesis("the answer is further down", 0.8, _as_evidence(inquiry.read_further))

    def _inquire(self, question: str, allows: Allows | None = None) -> Inquiry:
        return Inquiry(question, self._clock.now(), self._memories, self._find, allows)


def _as_evidence(attempt: Callable[[], Answer | None]) -> Callable[[], Iterator[Evidence]]:
    def gather() -> Iterator[Evidence]:
        if answer := attempt():
            quote = answer.quotes[0]
            yield Evidence(str(quote), quote.source.origin, answer.confidence)

    return gather
