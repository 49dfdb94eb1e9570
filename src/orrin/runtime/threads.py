"""The thread that steps one worker in a live run, and recovers from its faults."""

import logging
import threading
from collections.abc import Callable
from math import isinf

from orrin.base.errors import DamagedError, DiskFullError, StoreError
from orrin.core.faults import describe
from orrin.runtime.slots import Slot

_LONGEST_BACKOFF = 30.0
_TRY_FULL_DISK_EVERY = 3.0
_log = logging.getLogger("orrin")

Report = Callable[[str, str], None]
"""Counts a fault in the named worker, and tells the user of the first."""


class WorkerThread(threading.Thread):
    def __init__(self, slot: Slot, report: Report, took_over_because: str = "") -> None:
        super().__init__(name=slot.name, daemon=True)
        self.slot = slot
        self.steps = 0
        self.failures = 0
        """In a row."""
        self.busy = True
        self._report = report
        self._unreported = took_over_because
        self._over = threading.Event()

    def run(self) -> None:
        while not self._over.is_set():
            self.busy = True
            try:
                pause = self._step()
            except Exception as error:  # noqa: BLE001 - the boundary around a whole worker
                self._recover(error)
                continue
            self.steps, self.failures, self.busy = self.steps + 1, 0, pause == 0
            if not self._over.is_set():
                self.slot.wake_event.wait(None if isinf(pause) else pause)

    def end(self) -> None:
        self._over.set()
        self.slot.wake_event.set()

    def _step(self) -> float:
        self._send_report()
        return self.slot.step()

    def _recover(self, error: Exception) -> None:
        if self._over.is_set():
            return
        self.failures, self.busy = self.failures + 1, False
        if isinstance(error, DiskFullError | DamagedError):  # told once, and not by every worker
            self._over.wait(_TRY_FULL_DISK_EVERY)
            return
        self._unreported = describe(error)
        try:
            self._send_report()
        except StoreError:
            if self.failures == 1:
                _log.error("the %s worker is held up: %s", self.name, self._unreported)
        self._over.wait(min(0.1 * 2 ** min(self.failures, 10), _LONGEST_BACKOFF))

    def _send_report(self) -> None:
        if self._unreported:
            self._report(self.name, self._unreported)
            self._unreported = ""
