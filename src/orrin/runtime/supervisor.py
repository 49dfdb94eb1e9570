"""Drives each worker on its own thread, and replaces one that stops making progress."""

import threading
import time
from collections.abc import Callable, Mapping

from orrin.errors import OrrinError
from orrin.runtime.services import Services
from orrin.runtime.shifts import Shift
from orrin.runtime.slots import Slot
from orrin.text.display import duration
from orrin.values.percepts import trouble

CHECKS = 4
"""A step is stuck when this many checks find it unfinished. Counting checks, not seconds, means
that a suspended machine wakes to no false alarm."""

PATIENCE = 30.0
_STOP_WITHIN = 0.8


class Supervisor:
    """A thread cannot be killed. One that is stuck is shut out of the store and left behind; if
    it is stuck while holding the store, only `restart`, a new process, can help."""

    def __init__(
        self, slots: Mapping[str, Slot], services: Services, restart: Callable[[], None]
    ) -> None:
        self._services = services
        self._core = services.core
        self._restart = restart
        self._stopping = threading.Event()
        self._shifts = {name: Shift(slot, self._report) for name, slot in slots.items()}
        self._progress: dict[str, tuple[int, int]] = {}

    def start(self) -> None:
        if reason := self._core.home.take_restart_reason():
            self._report(*reason.split(" ", 1))
        for shift in self._shifts.values():
            shift.start()
        self._services.folders.notifier.start(self._services.look_around)
        threading.Thread(target=self._supervise, name="supervisor", daemon=True).start()

    def is_cycling(self) -> bool:
        loop = self._shifts["loop"]
        _, checks = self._progress.get("loop", (0, 0))
        return loop.steps > 0 and not loop.failures and checks < CHECKS / 2

    def cycle_until(self, done: Callable[[], bool]) -> None:
        cycled, deadline = threading.Event(), time.monotonic() + PATIENCE
        with self._core.telemetry.listening(cycled.set):
            while not done():
                if not cycled.wait(deadline - time.monotonic()):
                    raise OrrinError("that is stored, but the loop has not got to it yet")
                cycled.clear()

    def settle(self) -> None:
        self._services.look_around()
        calm = 0
        while calm < 2 and not self._stopping.wait(0.02):
            busy = any(shift.slot.bell.is_set() or shift.busy for shift in self._shifts.values())
            calm = 0 if busy else calm + 1

    def run_for(self, seconds: float) -> None:
        self._stopping.wait(seconds)

    def stop(self) -> None:
        """A worker that does not finish in time loses its step, as it would in a crash."""
        self._stopping.set()
        deadline = time.monotonic() + _STOP_WITHIN
        for shift in self._shifts.values():
            shift.end()
        self._services.folders.notifier.stop()
        for shift in reversed(self._shifts.values()):
            shift.join(max(deadline - time.monotonic(), 0))
        for shift in self._shifts.values():
            if not (shift.is_alive() or self._core.store.holder):
                shift.slot.close()

    def _supervise(self) -> None:
        limit = self._core.settings.stuck_after
        while not self._stopping.wait(limit / CHECKS):
            stuck = [shift for shift in self._shifts.values() if self._is_stuck(shift)]
            reason = f"stuck for {duration(limit)}"
            holder = self._core.store.holder
            # When the loop is waiting for the store, whoever holds it is the one that is stuck.
            if holder is not None and (holder in stuck or self._shifts["loop"] in stuck):
                self._core.home.leave_restart_reason(f"{holder.name.split()[0]} {reason}")
                self._restart()
                return
            for shift in stuck:
                self._replace(shift, reason)

    def _is_stuck(self, shift: Shift) -> bool:
        steps, checks = self._progress.get(shift.name, (-1, 0))
        checks = checks + 1 if shift.busy and steps == shift.steps else 0
        self._progress[shift.name] = (shift.steps, checks)
        return checks >= CHECKS

    def _replace(self, shift: Shift, reason: str) -> None:
        shift.end()
        self._core.store.fence(shift)
        shift.slot.discard()
        del self._progress[shift.name]
        self._shifts[shift.name] = Shift(shift.slot, self._report, took_over_because=reason)
        self._shifts[shift.name].start()

    def _report(self, worker: str, problem: str) -> None:
        core = self._core
        with core.store.transaction():
            if core.faults.record(f"worker {worker}", problem):
                text = f"Orrin's {worker} worker was restarted: {problem}"
                core.inbox.post(trouble("worker", worker, text, core.clock.time()))
