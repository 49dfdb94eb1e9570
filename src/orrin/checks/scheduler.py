"""Tries each check when it is due, each on a thread of its own, and a failed one once more."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

from orrin.base.clock import MINUTE, VirtualClock
from orrin.base.errors import InputError
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.checks import jobs, metrics
from orrin.checks.model import Check, Result
from orrin.checks.types import Kind, State
from orrin.checks.verdicts import Verdicts
from orrin.core.context import Core
from orrin.senses.series.monitor import Monitor

RETRY_AFTER = 1.0
WHILE_DOWN_EVERY = 10.0

SETTLES_FOR = MINUTE
"""After the machine wakes, a network has so long to come back, and a job five times that."""

SLOW_FOR = 3
"""Answers in a row. One slow answer is no news."""

SLOW_FROM = 1.0
"""Seconds. A response time below this is learned, but is never news."""

_WOKEN_FROM = 30.0
_SWEEP_AT_MOST_EVERY = 5.0
_SAVE_SERIES_EVERY = 30 * MINUTE
_FIRST_TRIES_APART = 0.02
_PAST_ITS_TIME = 1.0


@dataclass(slots=True)
class _Slot:
    check: Check
    due: float
    deadline: float = inf
    """Of the try in flight."""
    thread: threading.Thread | None = None
    failed_at: float | None = None
    """By the wall clock: the first of the failures in a row."""
    samples: tuple[float, metrics.Samples] = field(default_factory=lambda: (0.0, {}))


@dataclass
class Requests:
    """What other threads ask of the scheduler, which may be built anew at any time."""

    logs_of: Callable[[Check], tuple[str, ...]]
    hurried: deque[int] = field(default_factory=lambda: deque(maxlen=1000))
    is_sweep_wanted: bool = False


class Scheduler(Worker):
    """Under a virtual clock the tries are made in its own step, so that a run repeats exactly."""

    def __init__(
        self,
        core: Core,
        verdicts: Verdicts,
        attempt: Callable[[Check], Result],
        requests: Requests,
        series: Monitor,
    ) -> None:
        self._core, self._clock = core, core.clock
        self._verdicts = verdicts
        self._attempt = attempt
        self._requests = requests
        self._series = series
        self._slots: dict[int, _Slot] = {}
        self._changes = -1
        self._finished: deque[tuple[_Slot, Result]] = deque()
        self._swept = -inf
        self._saved = self._clock.monotonic()
        self._woke = self._expected_by = self._clock.time()

    def step(self) -> float:
        if self._core.is_one_shot:
            return UNTIL_WOKEN
        self._notice_waking()
        self._reload()
        self._take_requests()
        for slot in list(self._slots.values()):
            self._advance(slot)
        with self._core.store.transaction():  # together, so that one outage is one notice
            while self._finished:
                self._conclude(*self._finished.popleft())
        now = self._clock.monotonic()
        if now - self._saved >= _SAVE_SERIES_EVERY:
            self.close()
        dues = (min(s.due, s.deadline) for s in self._slots.values())
        pause = max(min(dues, default=inf) - now, 0.0)
        pause = min(pause, MINUTE) if self._slots else pause  # the wall clock may leap meanwhile
        self._expected_by = self._clock.time() + pause
        return pause

    def close(self) -> None:
        for slot in self._slots.values():
            self._series.save(slot.check.origin)
        self._saved = self._clock.monotonic()

    def _notice_waking(self) -> None:
        if self._clock.time() - self._expected_by > _WOKEN_FROM:
            self._woke = self._clock.time()
            for slot in self._slots.values():
                slot.failed_at = None
                slot.due = min(slot.due, self._clock.monotonic()) if slot.deadline == inf else inf

    def _reload(self) -> None:
        repository, now = self._verdicts.repository, self._clock.monotonic()
        if self._changes == (changes := repository.changes):
            return
        self._changes, known, self._slots = changes, self._slots, {}
        for check in (each for each in repository.all() if not each.is_paused):
            if (slot := known.pop(check.id, None)) is None or slot.check != check:
                apart = _FIRST_TRIES_APART * (not isinstance(self._clock, VirtualClock))
                slot = _Slot(check, now + apart * len(self._slots))
            self._slots[check.id] = slot
        for slot in known.values():
            self._series.unload(slot.check.origin)

    def _take_requests(self) -> None:
        now, requests = self._clock.monotonic(), self._requests
        hurried = set()
        while requests.hurried:
            hurried.add(requests.hurried.popleft())
        is_sweep, requests.is_sweep_wanted = requests.is_sweep_wanted, False
        for slot in self._slots.values():
            if slot.deadline == inf and slot.check.id in hurried:
                slot.due = now
        if is_sweep:
            self._sweep(max(now, self._swept + _SWEEP_AT_MOST_EVERY))

    def _sweep(self, at: float) -> None:
        """Try every service, to learn how far the trouble reaches."""
        self._swept = min(at, self._clock.monotonic())
        for slot in self._slots.values():
            is_retried = slot.failed_at is not None and slot.due - at <= RETRY_AFTER
            if slot.check.kind.is_service and slot.deadline == inf and not is_retried:
                slot.due = min(slot.due, at)

    def _advance(self, slot: _Slot) -> None:
        now, check = self._clock.monotonic(), slot.check
        if slot.deadline <= now or (slot.due <= now and slot.thread and slot.thread.is_alive()):
            # A name lookup or a dead disk heeds no timeout. Its thread is left, and not doubled.
            slot.due = slot.deadline = inf
            self._finished.append((slot, Result("no answer came in time", fault="timeout")))
        elif slot.due <= now and check.kind is Kind.JOB:
            self._watch_job(slot)
        elif slot.due <= now:
            limit = check.within + _PAST_ITS_TIME if check.kind.is_service else 2 * MINUTE
            slot.due, slot.deadline = inf, now + limit
            if isinstance(self._clock, VirtualClock) or check.kind is Kind.RATE:
                self._try(slot, slot.deadline)
            else:
                arguments = (slot, slot.deadline)
                slot.thread = threading.Thread(target=self._try, args=arguments, daemon=True)
                slot.thread.start()

    def _try(self, slot: _Slot, deadline: float) -> None:
        result = Result("it could not be tried; `orrin status` has the fault", is_pending=True)
        with self._core.faults.boundary(f"check {slot.check.id}"):
            result = self._attempt(slot.check)
        slot.thread = None
        if slot.deadline == deadline:
            slot.deadline = inf
            self._finished.append((slot, result))
            self._core.waker("checks")()

    def _watch_job(self, slot: _Slot) -> None:
        check, now = slot.check, self._clock.time()
        slot.due = inf
        with self._core.store.transaction():
            status = self._verdicts.repository.status(check)
            if status and status.state is not State.DOWN:
                due, result = jobs.deadline(check, status, self._clock.zone)
                if result.fault == "late" and due < self._woke:
                    due = self._woke + 5 * SETTLES_FOR
                if due <= now:
                    self._verdicts.record(check, result, now)
                else:
                    slot.due = self._clock.monotonic() + due - now

    def _conclude(self, slot: _Slot, result: Result) -> None:
        check, now, time = slot.check, self._clock.monotonic(), self._clock.time()
        if self._slots.get(check.id) is not slot:
            return
        is_first = bool(result.fault) and slot.failed_at is None
        slot.failed_at = (slot.failed_at or time) if result.fault else None
        is_settling = bool(check.remote_host) and 0 <= time - self._woke < SETTLES_FOR
        if result.fault and check.kind.is_service and (is_first or is_settling):
            slot.due = now + (RETRY_AFTER if is_first else min(check.every, WHILE_DOWN_EVERY))
            if is_first and now - self._swept >= _SWEEP_AT_MOST_EVERY:
                self._sweep(now)
            return
        is_unsure = result.is_pending or (result.fault and check.kind is not Kind.FRESH)
        slot.due = now + (min(check.every, WHILE_DOWN_EVERY) if is_unsure else check.every)
        self._verdicts.record(check, result, slot.failed_at or time, self._requests.logs_of(check))
        if not result.fault:
            self._learn(slot, result, time)

    def _learn(self, slot: _Slot, result: Result, time: float) -> None:
        origin, (then, before) = slot.check.origin, slot.samples
        with suppress(InputError):  # there is no room for more series
            if slot.check.kind is Kind.HTTP and result.seconds is not None:
                is_quick = result.seconds < SLOW_FROM
                name, milliseconds = "response time (ms)", 1000 * result.seconds
                self._series.see(
                    origin, name, milliseconds, time, quietly=is_quick, lasting=SLOW_FOR
                )
            elif result.samples and time - then >= slot.check.every / 2:
                slot.samples = time, result.samples
                for name, value in metrics.values_of(result.samples, before, time - then):
                    self._series.see(origin, name, value, time)
        for percept in self._series.take_percepts():
            self._core.inbox.post(percept)
