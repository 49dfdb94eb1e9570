"""Runs each plan against a stack of its own, side by side."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.lab import harmless, kept_aside
from benchmarks.lab.faults import Cause
from benchmarks.lab.plans import PLANS
from benchmarks.lab.recording import SUFFIX, Fault, Recording
from benchmarks.lab.stack import Stack, running
from benchmarks.lab.tail import Tail
from benchmarks.lab.traffic import repeating, visitors

# Below the ports that the system hands out, so that nothing takes a stopped server's.
FIRST_PORT = 23400


class Pace(NamedTuple):
    """In seconds."""

    lead: float
    fault: tuple[float, float]
    stagger: float
    rest: float


FULL, QUICK = Pace(90, (16, 24), 12, 100), Pace(3, (5, 5), 2, 3)


class Run:
    def __init__(self, name: str, stack: Stack, pace: Pace) -> None:
        self.plan, self.stack, self.pace = PLANS[name], stack, pace
        self.chance = random.Random(name)
        self.recording = Recording(int(time.time()), name in kept_aside.PLANS)

    def now(self) -> float:
        return round(time.time() - self.recording.start, 1)

    def play(self) -> Recording:
        tail, pace = Tail(self.stack, self.now), self.pace
        events = islice(cycle(self.chance.sample(harmless.EVENTS, 5)), len(self.plan))
        traffic = visitors(self.stack.ports["web"], random.Random(self.chance.random()))
        with ExitStack() as live:
            live.callback(tail.close)
            live.enter_context(repeating(tail.poll, lambda: 0.2))
            live.enter_context(repeating(tail.poll_ports, lambda: 1))
            live.enter_context(traffic)
            # Uneven, so that the stacks do not all restart their servers at once.
            time.sleep(pace.lead * self.chance.uniform(1, 1.1))
            for number, (causes, event) in enumerate(zip(self.plan, events, strict=True), 1):
                self.round(causes)
                time.sleep(pace.rest * 0.6)
                self.routine(event)
                time.sleep(pace.rest * 0.32)
                # A change just before a fault, which it did not cause.
                if number % 2:
                    self.routine(harmless.config_edit)
                time.sleep(pace.rest * 0.08)
        self.recording.length, self.recording.changes = self.now(), tail.changes
        return self.recording

    def round(self, causes: list[Cause]) -> None:
        lengths = [self.chance.uniform(*self.pace.fault) for _ in causes]
        delays = [n * self.pace.stagger for n in range(len(causes))]
        with ThreadPoolExecutor() as pool:
            self.recording.faults += pool.map(self.fault, causes, delays, lengths)
        if not causes:
            time.sleep(self.pace.fault[0])

    def fault(self, cause: Cause, delay: float, length: float) -> Fault:
        time.sleep(delay)
        start = self.now()
        with cause.hold(self.stack):
            time.sleep(length)
        words = [word.format(**self.stack.ports) for word in cause.words]
        return Fault(cause.name, start, self.now(), words)

    def routine(self, event) -> None:
        self.recording.harmless.append((self.now(), event.__name__.replace("_", " ")))
        event(self.stack)


def record(name: str, folder: Path, pace: Pace) -> None:
    with running(FIRST_PORT + 10 * list(PLANS).index(name)) as stack:
        recording = Run(name, stack, pace).play()
        recording.save(folder / f"{name}{SUFFIX}")
    print(f"{name}: {len(recording.faults)} faults, {len(recording.changes)} lines", flush=True)


def record_all(folder: Path, only: list[str], quick: bool) -> None:
    if unknown := set(only) - set(PLANS):
        raise SystemExit(f"No plan is called {min(unknown)}. There are: {', '.join(PLANS)}.")
    folder.mkdir(parents=True, exist_ok=True)
    pace = QUICK if quick else FULL
    with ThreadPoolExecutor(len(PLANS)) as pool:
        list(pool.map(lambda name: record(name, folder, pace), only or PLANS))
