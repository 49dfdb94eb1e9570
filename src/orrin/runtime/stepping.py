"""Drives the workers in the caller's thread, in a fixed order, so that a run repeats exactly."""

from collections.abc import Callable, Mapping
from math import inf

from orrin.base.clock import Clock, VirtualClock
from orrin.runtime.slots import Slot

_LOOK_EVERY = 1.0


class SteppingDriver:
    """An error in a worker is raised to the caller. The next call carries on with a new worker."""

    def __init__(self, slots: Mapping[str, Slot], clock: Clock, rescan: Callable[[], None]) -> None:
        self._slots = slots
        self._clock = clock
        self._rescan = rescan
        self._asleep = dict.fromkeys(slots, (-inf, -inf))

    def cycle_until(self, done: Callable[[], bool]) -> None:
        """A reply may wait for an LLM. Under a real clock, that call has a thread of its own."""
        loop = self._slots["loop"]
        while not done():
            self._step(loop)
            if (tasks := self._slots.get("llm")) and not done() and not self._is_ready(loop):
                self._step(tasks)
                if not isinstance(self._clock, VirtualClock):
                    loop.wake_event.wait(_LOOK_EVERY)

    def catch_up(self, worker: str) -> None:
        while self._is_ready(self._slots[worker]):
            self._step(self._slots[worker])

    def is_cycling(self) -> bool:
        return False

    def sleep_left(self, worker: str) -> float:
        """Seconds until its next step is due."""
        slot, (_, until) = self._slots[worker], self._asleep[worker]
        return 0.0 if self._is_ready(slot) else until - self._clock.monotonic()

    def settle(self) -> None:
        self._rescan()
        self._run_ready()

    def run_for(self, seconds: float) -> None:
        self._rescan()
        self.carry_on(seconds)

    def carry_on(self, seconds: float) -> None:
        """Run without first checking the watched paths."""
        end = self._clock.monotonic() + seconds
        # There are no file events here, and real time passes in a world that changes.
        longest_nap = inf if isinstance(self._clock, VirtualClock) else _LOOK_EVERY
        self._run_ready()
        while (now := self._clock.monotonic()) < end:
            due = min(until for _, until in self._asleep.values())
            self._clock.sleep(max(min(due - now, end - now, longest_nap), 0.0))
            if longest_nap < inf:
                self._rescan()
            self._run_ready()

    def stop(self) -> None:
        for slot in self._slots.values():
            slot.close()

    def _run_ready(self) -> None:
        has_stepped = True
        while has_stepped:
            has_stepped = False
            for slot in filter(self._is_ready, self._slots.values()):
                self._step(slot)
                has_stepped = True

    def _is_ready(self, slot: Slot) -> bool:
        since, until = self._asleep[slot.name]
        return slot.wake_event.is_set() or not since <= self._clock.monotonic() < until

    def _step(self, slot: Slot) -> None:
        self._asleep[slot.name] = (-inf, -inf)
        pause = slot.step()
        now = self._clock.monotonic()
        self._asleep[slot.name] = (now, now + pause)
