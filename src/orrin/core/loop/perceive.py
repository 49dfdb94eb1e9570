"""Stage 1: what is waiting, and how much time has passed."""

from collections import Counter
from dataclasses import dataclass

from orrin.base.clock import MINUTE, Clock
from orrin.core.attention import binding
from orrin.core.inbox import Inbox
from orrin.core.telemetry import Tally, Telemetry
from orrin.values.percepts import Percept
from orrin.values.regulation import HostState

BUDGET = 100
"""Percepts taken into one cycle. A count bounds the time, and unlike a timer it repeats exactly."""

LARGEST_CROWD = 5000
"""The budget stretches this far for percepts that will be bound into one situation."""

_LATE = 2 * MINUTE


@dataclass(frozen=True, slots=True)
class Scene:
    time: float
    elapsed: float
    """Since the last cycle."""
    closed: float
    """The part of `elapsed` for which Orrin was closed or the machine suspended."""
    quiet_for: float
    percepts: tuple[Percept, ...]
    arrivals: tuple[Percept, ...]
    """The percepts that the last cycle had not seen."""
    host: HostState


class Perceiver:
    def __init__(self, tally: Tally, inbox: Inbox, clock: Clock, telemetry: Telemetry) -> None:
        self._tally = tally
        self._inbox = inbox
        self._clock = clock
        self._telemetry = telemetry
        self._seen: frozenset[int] = frozenset()

    def perceive(self) -> Scene:
        tally, now = self._tally, self._clock.time()
        elapsed = max(now - tally.last_cycle, 0.0) if tally.cycles else 0.0
        percepts = self._waiting()
        arrivals = tuple(percept for percept in percepts if percept.id not in self._seen)
        self._seen = frozenset(percept.id for percept in percepts)
        tally.quiet_for = 0.0 if percepts else tally.quiet_for + elapsed
        tally.last_cycle = now
        return Scene(
            time=now,
            elapsed=elapsed,
            closed=elapsed if elapsed > tally.pause + _LATE else 0.0,
            quiet_for=tally.quiet_for,
            percepts=percepts,
            arrivals=arrivals,
            host=self._telemetry.host,
        )

    def _waiting(self) -> tuple[Percept, ...]:
        percepts = self._inbox.waiting(BUDGET)
        if len(percepts) < BUDGET or percepts[0].duty:
            return percepts
        kind, number = Counter(percept.kind for percept in percepts).most_common(1)[0]
        if number < binding.CROWD:
            return percepts
        began = next(percept.time for percept in percepts if percept.kind == kind)
        return percepts + tuple(
            percept
            for percept in self._inbox.waiting(LARGEST_CROWD)[BUDGET:]
            if percept.kind == kind and abs(percept.time - began) <= binding.WINDOW
        )
