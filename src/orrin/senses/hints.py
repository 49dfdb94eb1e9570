"""Paths that are worth another look, handed from one thread to another."""

import threading
from collections.abc import Iterable

from orrin.base.worker import Wake


class Hints:
    """Hints are not stored. They only make a sensor quick; its next full survey makes it right."""

    def __init__(self, wake: Wake) -> None:
        self._wake = wake
        self._lock = threading.Lock()
        self._paths: set[str] = set()

    def add(self, paths: Iterable[str]) -> None:
        with self._lock:
            self._paths.update(paths)
            if self._paths:
                self._wake()

    def take(self) -> list[str]:
        with self._lock:
            paths, self._paths = self._paths, set()
        return sorted(paths)
