"""Turns the operating system's file events into hints. It is started only in a live run."""

import os
import threading
import time
from collections.abc import Callable, Collection, Generator, Iterable
from contextlib import suppress

import watchfiles

from orrin.base.errors import StoreError
from orrin.senses.hints import Hints

SURVEY_EVERY = 300.0
"""Network disks send no events and a busy kernel drops some, so everything is also surveyed."""

POLL_EVERY = 5.0
"""The pause between surveys while events cannot be had, as when the system's watches run out."""

IDENTIFY_EVERY = 5.0
"""No event tells that a folder's parent was moved, or that a disk was mounted over it."""

_Events = set[tuple[watchfiles.Change, str]]


class _Tops:
    """The outermost of some folders. A watch stays with its folder, wherever that goes."""

    def __init__(self, folders: frozenset[str]) -> None:
        self._folders = folders
        tops = (f for f in folders if os.path.dirname(f) not in folders)
        self._identities = {top: _identity(top) for top in tops}
        self._checked = time.monotonic()

    def replaced(self) -> frozenset[str]:
        """The folders that are no longer the ones which were subscribed to."""
        if time.monotonic() - self._checked < IDENTIFY_EVERY:
            return frozenset()
        self._checked = time.monotonic()
        tops = tuple(top + os.sep for top, was in self._identities.items() if _identity(top) != was)
        return frozenset(f for f in self._folders if tops and (f + os.sep).startswith(tops))


def _identity(folder: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(folder)
        return status.st_dev, status.st_ino
    return None


class Notifier:
    """Each folder is subscribed to on its own, so that skipped folders cost no watches."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._wanted: frozenset[str] = frozenset()
        self._has_folders = threading.Event()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def subscribe(self, folders: Collection[str]) -> None:
        self._wanted = frozenset(folders)
        if folders:
            self._has_folders.set()

    def tell(self, paths: Iterable[str]) -> None:
        self._hints.add(paths)

    def start(self, rescan: Callable[[], None]) -> None:
        def survey() -> None:
            with suppress(StoreError):  # the workers report that
                rescan()

        self._thread = threading.Thread(
            target=self._run, args=(survey,), name="notifier", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._has_folders.set()
        if self._thread:
            self._thread.join(0.5)

    def _run(self, survey: Callable[[], None]) -> None:
        failed = -POLL_EVERY
        while self._has_folders.wait() and not self._stopping.is_set():
            try:
                self._listen(survey)
            except (OSError, RuntimeError):
                survey()
                # One failure is most often a folder that went just as it was subscribed to.
                is_again, failed = time.monotonic() - failed < 2 * POLL_EVERY, time.monotonic()
                self._stopping.wait(POLL_EVERY if is_again else 0.2)

    def _listen(self, survey: Callable[[], None]) -> None:
        """A new subscription begins before the old one ends, so only new folders have a gap."""
        folders = self._existing()
        tops, stream, survey_at = _Tops(folders), self._open(folders), 0.0
        while (events := next(stream, None)) is not None:
            replaced = tops.replaced()
            self.tell(replaced)
            lapsed = self._pass_on(events, folders) | replaced
            if lapsed or folders != self._wanted:
                covered, folders = folders - lapsed, self._existing()
                tops, old, stream = _Tops(folders), stream, self._open(folders)
                meanwhile = next(stream, set()) | next(old, set())
                old.close()
                self._hints.add(self._wanted - covered)
                folders -= self._pass_on(meanwhile, covered)
            if time.monotonic() >= survey_at:
                survey_at = time.monotonic() + SURVEY_EVERY
                survey()

    def _existing(self) -> frozenset[str]:
        return frozenset(filter(os.path.isdir, self._wanted))

    def _pass_on(self, events: _Events, folders: frozenset[str]) -> frozenset[str]:
        """Returns the folders whose watch has lapsed: one made again is a different folder."""
        self.tell(path for _, path in events)
        return folders & {path for change, path in events if change != watchfiles.Change.modified}

    def _open(self, folders: frozenset[str]) -> Generator[_Events, None, None]:
        return watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=80,
            debounce=400,
            rust_timeout=300,
            yield_on_timeout=True,
            stop_event=self._stopping,
            ignore_permission_denied=True,
        )
