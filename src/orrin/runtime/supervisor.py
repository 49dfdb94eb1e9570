"""Drives each worker on its own thread, and replaces one that stops making progress."""

import threading
import time
from collections.abc import Callable, Mapping

from orrin.base.errors import OrrinError
from orrin.base.text.display import duration
from orrin.core.context import Core
from orrin.runtime import heap
from orrin.runtime.slots import Slot
from orrin.runtime.threads import WorkerThread
from orrin.senses.files.wiring import FilesFeature
from orrin.values.percepts import trouble

CHECKS = 4
"""A step is stuck when this many checks find it unfinished. Counting checks, not seconds, means
that a suspended machine wakes to no false alarm."""

PATIENCE = 30.0
_STOP_WITHIN = 0.8


class Supervisor:
    """A thread cannot be killed. One that is stuck is shut out of the store and left behind; if
    it is stuck while holding the store, only `restart`, a new process, can help."""

    def __init__(self, slots: Mapping[str, Slot], core: Core, restart: Callable[[], None]) -> None:
        self._core = core
        self._notifier = core.feature(FilesFeature).notifier
        self._restart = restart
        self._stopping = threading.Event()
        self._threads = {name: WorkerThread(slot, self._report) for name, slot in slots.items()}
        self._progress: dict[str, tuple[int, int]] = {}

    def start(self) -> None:
        if reason := self._core.home.take_restart_reason():
            self._report(*reason.split(" ", 1))
        for thread in self._threads.values():
            thread.start()
        self._notifier.start(self._core.rescan)
        threading.Thread(target=self._supervise, name="supervisor", daemon=True).start()

    def is_cycling(self) -> bool:
        loop = self._threads["loop"]
        _, checks = self._progress.get("loop", (0, 0))
        return loop.steps > 0 and not loop.failures and checks < CHECKS / 2

    def cycle_until(self, done: Callable[[], bool]) -> None:
        cycled, deadline = threading.Event(), time.monotonic() + PATIENCE
        with self._core.telemetry.listening(cycled.set):
            while not done():
                if not cycled.wait(deadline - time.monotonic()):
                    raise OrrinError("that is stored, but the loop has not got to it yet")
                cycled.clear()

    def catch_up(self, worker: str) -> None:
        """Its thread does."""

    def settle(self) -> None:
        self._core.rescan()
        calm = 0
        while calm < 2 and not self._stopping.wait(0.02):
            busy = any(
                thread.slot.wake_event.is_set() or thread.busy for thread in self._threads.values()
            )
            calm = 0 if busy else calm + 1

    def run_for(self, seconds: float) -> None:
        self._stopping.wait(seconds)

    def stop(self) -> None:
        """A worker that does not finish in time loses its step, as it would in a crash."""
        self._stopping.set()
        deadline = time.monotonic() + _STOP_WITHIN
        for thread in self._threads.values():
            thread.end()
        self._notifier.stop()
        for thread in reversed(self._threads.values()):
            thread.join(max(deadline - time.monotonic(), 0))
        for thread in self._threads.values():
            if not (thread.is_alive() or self._core.store.holder):
                thread.slot.close()

    def _supervise(self) -> None:
        limit = self._core.settings.stuck_after
        while not self._stopping.wait(limit / CHECKS):
            heap.trim()
            stuck = [thread for thread in self._threads.values() if self._is_stuck(thread)]
            reason = f"stuck for {duration(limit)}"
            holder = self._core.store.holder
            # When the loop is waiting for the store, whoever holds it is the one that is stuck.
            if holder is not None and (holder in stuck or self._threads["loop"] in stuck):
                self._core.home.leave_restart_reason(f"{holder.name.split()[0]} {reason}")
                self._restart()
                return
            for thread in stuck:
                self._replace(thread, reason)

    def _is_stuck(self, thread: WorkerThread) -> bool:
        steps, checks = self._progress.get(thread.name, (-1, 0))
        checks = checks + 1 if thread.busy and steps == thread.steps else 0
        self._progress[thread.name] = (thread.steps, checks)
        return checks >= CHECKS

    def _replace(self, thread: WorkerThread, reason: str) -> None:
        thread.end()
        self._core.store.fence(thread)
        thread.slot.discard()
        del self._progress[thread.name]
        self._threads[thread.name] = WorkerThread(
            thread.slot, self._report, took_over_because=reason
        )
        self._threads[thread.name].start()

    def _report(self, worker: str, problem: str) -> None:
        core = self._core
        with core.store.transaction():
            if core.faults.record(f"worker {worker}", problem):
                text = f"Orrin's {worker} worker was restarted: {problem}"
                core.inbox.post(trouble("worker", worker, text, core.clock.time()))
