"""Stage 1: what is waiting, and how much time has passed."""

from dataclasses import dataclass

from orrin.clock import MINUTE, Clock
from orrin.loop.telemetry import Tally, Telemetry
from orrin.perception.inbox import Inbox
from orrin.values.percepts import Percept
from orrin.values.regulation import HostState

BUDGET = 100
"""Percepts taken into one cycle. A count bounds the time, and unlike a timer it repeats exactly."""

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
        percepts = self._inbox.waiting(BUDGET)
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
