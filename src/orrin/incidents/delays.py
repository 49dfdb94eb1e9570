"""Holds a new error back a little, in case it is an outage's first sign, or part of a storm."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from orrin.base.clock import MINUTE
from orrin.core.selection.precedents import Precedents
from orrin.incidents.repository import IncidentRepository
from orrin.values.percepts import IMPORTANT, REPORTABLE, Percept
from orrin.values.workspace import GRAVE

DELAYS = (3.0, 9.0, 20.0)
"""Seconds, beside a busy web server with no failed request, with one, and with more."""

STORM_FROM, STORM_WITHIN = 5, 45.0
"""After so many notices of one log in so many seconds, its next errors are gathered into one."""

CALM_AFTER, LONGEST_GATHERING = 20.0, 2 * MINUTE

_STORM = "storm"

Delayed = Sequence[tuple[int, float, Percept]]


class Delays:
    def __init__(self, repository: IncidentRepository, precedents: Precedents) -> None:
        self._repository = repository
        self._precedents = precedents

    def admit(
        self, percepts: Sequence[Percept], now: float, *, is_tense: bool
    ) -> Iterator[Percept]:
        """Yields those that need not wait. `is_tense` if an incident may yet take them in."""
        baselines = self._repository.baselines().values()
        storms = self._storms_among({each.origin for each in percepts if _is_an_error(each)}, now)
        for percept in percepts:
            if not _is_an_error(percept):
                yield percept
            elif percept.origin in storms and IMPORTANT <= percept.intensity < GRAVE:
                marked = replace(percept, entities=(_STORM, *percept.entities))
                self._repository.delay(marked, now + CALM_AFTER)
            elif is_tense or any(each.is_busy(now) for each in baselines):
                self.add(percept, now)
            else:
                yield percept

    def add(self, percept: Percept, now: float) -> None:
        self._repository.delay(percept, now + DELAYS[0])

    def release(self, delayed: Delayed, left: Sequence[Percept], now: float) -> Iterator[Percept]:
        """They go together, to be bound into one notice. An incident has taken those not `left`."""
        by_storm = defaultdict(list)
        for row, due, percept in delayed:
            if percept in left:
                by_storm[percept.origin * (_STORM in percept.entities)].append((row, due, percept))
            else:
                self._repository.release(row)
        if first_signs := by_storm.pop("", None):
            yield from self._release_first_signs(first_signs, now)
        for storm in by_storm.values():
            yield from self._release_storm(storm, now)

    def _release_first_signs(self, delayed: Delayed, now: float) -> Iterator[Percept]:
        failures = sum(each.failures(now) for each in self._repository.baselines().values())
        extra = DELAYS[min(failures, 2)] - DELAYS[0]
        if any(not 0 < due + extra - now <= DELAYS[-1] for _, due, _ in delayed):
            for row, _, percept in delayed:
                self._repository.release(row)
                shared = ("failed requests",) * bool(failures)
                yield replace(percept, entities=(*shared, *percept.entities))

    def _release_storm(self, delayed: Delayed, now: float) -> Iterator[Percept]:
        """While it goes on, its latest error stays behind for the next to gather with."""
        (_, first, _), (_, last, _) = delayed[0], delayed[-1]
        is_calm = not 0 < last - now <= CALM_AFTER + 1
        if is_calm or now - (first - CALM_AFTER) >= LONGEST_GATHERING:
            for row, _, percept in delayed if is_calm else delayed[:-1]:
                self._repository.release(row)
                yield replace(percept, time=now)

    def _storms_among(self, origins: set[str], now: float) -> set[str]:
        if not origins:
            return set()
        gathering = {p.origin for _, _, p in self._repository.delayed() if _STORM in p.entities}
        told = self._precedents.interruptions
        return gathering | {e for e in origins if told(e, now - STORM_WITHIN) >= STORM_FROM}


def _is_an_error(percept: Percept) -> bool:
    """Also one that is only back, since a rating may have it told."""
    return percept.kind in ("log.error", "log.burst") and percept.intensity > REPORTABLE
