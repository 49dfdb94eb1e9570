"""A place for one worker, which outlives the worker itself."""

import threading
from collections.abc import Callable

from orrin.base.worker import Worker


class Slot:
    def __init__(self, name: str, wake_event: threading.Event, build: Callable[[], Worker]) -> None:
        self.name = name
        self.wake_event = wake_event
        self._build = build
        self._worker: Worker | None = None

    def worker(self) -> Worker:
        if self._worker is None:
            self._worker = self._build()
        return self._worker

    def step(self) -> float:
        """A worker that raises is discarded: its memory may be ahead of the store."""
        self.wake_event.clear()
        worker = self.worker()
        try:
            return worker.step()
        except BaseException:
            if self._worker is worker:
                self.discard()
            raise

    def discard(self) -> None:
        self._worker = None

    def close(self) -> None:
        if self._worker:
            self._worker.close()
