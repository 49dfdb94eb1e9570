"""Lets a reply go ahead of bulk work, which vies with it for the store and a core."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_WAIT = 0.5
"""So that a stream of messages slows the background work, but cannot stop it."""


class ReplyPriority:
    def __init__(self) -> None:
        self._holders = 0
        self._changed = threading.Condition()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    def yield_to_replies(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._holders, LONGEST_WAIT)

    def _count(self, change: int) -> None:
        with self._changed:
            self._holders += change
            self._changed.notify_all()
