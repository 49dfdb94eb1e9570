"""Turns the operating system's file events into hints. Used only in a live run."""

import threading
import time
from collections.abc import Callable, Collection

import watchfiles

from orrin.perception.hints import Hints

SURVEY_EVERY = 300.0
"""Network disks send no events and a busy kernel drops some, so everything is also surveyed."""

POLL_EVERY = 5.0
"""The pause between surveys while events cannot be had, as when the system's watches run out."""


class Notifier:
    """Each folder is subscribed to on its own, so that skipped folders cost no watches."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._folders: frozenset[str] = frozenset()
        self._outdated = threading.Event()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def subscribe(self, folders: Collection[str]) -> None:
        if folders != self._folders:
            self._folders = frozenset(folders)
            self._outdated.set()

    def start(self, look_around: Callable[[], None]) -> None:
        self._thread = threading.Thread(
            target=self._run, args=(look_around,), name="notifier", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._outdated.set()
        if self._thread:
            self._thread.join(0.5)

    def _run(self, look_around: Callable[[], None]) -> None:
        while not self._stopping.is_set():
            self._outdated.clear()
            if not self._folders:
                self._outdated.wait()
                continue
            try:
                self._listen(look_around)
            except (OSError, RuntimeError):
                look_around()
                self._outdated.wait(POLL_EVERY)

    def _listen(self, look_around: Callable[[], None]) -> None:
        # The first survey covers what happened before the subscriptions were in place.
        survey_at = 0.0
        for events in watchfiles.watch(
            *self._folders,
            watch_filter=None,
            recursive=False,
            step=100,
            debounce=400,
            rust_timeout=400,
            yield_on_timeout=True,
            stop_event=self._outdated,
            ignore_permission_denied=True,
        ):
            self._hints.add(path for _, path in events)
            if time.monotonic() >= survey_at:
                survey_at = time.monotonic() + SURVEY_EVERY
                look_around()
