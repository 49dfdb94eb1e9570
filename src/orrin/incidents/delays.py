"""Holds a new error back for some seconds, in case it is an outage's first sign."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orrin.incidents.repository import IncidentRepository
from orrin.values.percepts import IMPORTANT, Percept

DELAYS = (3.0, 9.0, 20.0)
"""Seconds, beside a busy web server with no failed request, with one, and with more."""

Delayed = Sequence[tuple[int, float, Percept]]


class Delays:
    def __init__(self, repository: IncidentRepository) -> None:
        self._repository = repository

    def admit(
        self, percepts: Sequence[Percept], now: float, *, is_tense: bool
    ) -> Iterator[Percept]:
        """Yields those that need not wait. `is_tense` if an incident may yet take them in."""
        baselines = self._repository.baselines().values()
        for percept in percepts:
            is_error = percept.kind in ("log.error", "log.burst") and percept.intensity >= IMPORTANT
            if is_error and (is_tense or any(each.is_busy(now) for each in baselines)):
                self.add(percept, now)
            else:
                yield percept

    def add(self, percept: Percept, now: float) -> None:
        self._repository.delay(percept, now + DELAYS[0])

    def release(self, delayed: Delayed, left: Sequence[Percept], now: float) -> Iterator[Percept]:
        """They go together, to be bound into one notice. An incident has taken those not `left`."""
        baselines = self._repository.baselines().values() if delayed else ()
        failures = sum(each.failures(now) for each in baselines)
        extra = DELAYS[min(failures, 2)] - DELAYS[0]
        is_due = any(not 0 < due + extra - now <= DELAYS[-1] for _, due, _ in delayed)
        for row, _, percept in delayed:
            if is_due or percept not in left:
                self._repository.release(row)
            if is_due and percept in left:
                shared = ("failed requests",) * bool(failures)
                yield replace(percept, entities=(*shared, *percept.entities))
