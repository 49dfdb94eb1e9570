"""Slow work that a function hands off. The result comes back as a percept."""

from collections import deque

from orrin.base.worker import UNTIL_WOKEN, Wake, Worker
from orrin.core.faults import Faults
from orrin.values.percepts import Job, Post


class Jobs(Worker):
    """Jobs are not stored, so one may be lost in a crash. Work that must finish needs a table."""

    def __init__(self, post: Post, faults: Faults, wake: Wake) -> None:
        self._post = post
        self._faults = faults
        self._wake = wake
        self._queue: deque[Job] = deque()

    def submit(self, job: Job) -> None:
        self._queue.append(job)
        self._wake()

    def step(self) -> float:
        if self._queue:
            with self._faults.boundary("job"):
                self._post(self._queue.popleft()())
        return 0.0 if self._queue else UNTIL_WOKEN
