"""Runs the probes, and moves incidents on when no line comes to do it."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from orrin.base.clock import DAY, MINUTE
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.context import Core
from orrin.incidents.announcer import Announcer, wants_probing
from orrin.incidents.investigation import Investigator
from orrin.incidents.model import TOGETHER, WORSENING, Episode
from orrin.incidents.probes import PortHolder
from orrin.incidents.repository import IncidentRepository
from orrin.incidents.tracker import Tracker

PORTS_EVERY, PORTS_AT_MOST_EVERY = 15 * MINUTE, 20.0
"""Seconds between looks at who listens. A program's start brings the next look forward."""

CHECKS_WITHIN = 3.0


class IncidentWorker(Worker):
    def __init__(
        self,
        *,
        core: Core,
        repository: IncidentRepository,
        tracker: Tracker,
        announcer: Announcer,
        investigator: Investigator | None,
        ports: PortHolder | None,
        try_checks: Callable[[], bool],
    ) -> None:
        self._core = core
        self._repository = repository
        self._tracker = tracker
        self._announcer = announcer
        self._investigator = investigator
        self._ports = ports
        self._try_checks = try_checks
        self._checks_due: dict[int, float] = {}
        self._ports_seen = -inf

    def step(self) -> float:
        core, repository = self._core, self._repository
        for episode in repository.open():
            if wants_probing(episode, core.clock.time()) and not self._awaits_checks(episode):
                self._probe(episode)
        now = core.clock.time()
        with core.store.transaction():
            for percept in self._announcer.screen((), now):
                core.inbox.post(percept)
            dues = [due for _, due, _ in repository.delayed()]
            dues += [_due(episode, now) for episode in repository.open()]
            dues += [now] * bool(self._tracker.undecided)
        pause = min((min(max(due - now, 1.0), DAY) for due in dues), default=UNTIL_WOKEN)
        return min(pause, self._look_at_ports())

    def close(self) -> None:
        repository = self._repository
        repository.save_baselines(repository.baselines(), self._core.clock.time(), at_once=True)

    def _awaits_checks(self, episode: Episode) -> bool:
        """So that a check's remedy can go out with the opening that the logs have brought."""
        now = self._core.clock.monotonic()
        if (
            episode.told_at is None
            and not episode.conditions
            and episode.id not in self._checks_due
        ):
            self._checks_due[episode.id] = now + CHECKS_WITHIN * self._try_checks()
        if not episode.conditions and now < self._checks_due.get(episode.id, now):
            return True
        self._checks_due.pop(episode.id, None)
        return False

    def _probe(self, episode: Episode) -> None:
        """What a later look no longer finds, such as a process that has come back, still stands.

        So does a cause that was told a while ago. What came later cannot have begun it.
        """
        age = self._core.clock.time() - (episode.told_at or inf)
        is_settled = bool(episode.cause) and age > TOGETHER
        subject = episode.since_told() if is_settled else episode
        clues = self._investigator.investigate(subject) if self._investigator else []
        with self._core.store.transaction():
            current = self._repository.get(episode.id)
            if is_settled:
                later = [replace(c, probe=WORSENING, is_cause=False) for c in clues if c.is_cause]
                current.clues = [*(c for c in current.clues if c.probe != WORSENING), *later[:1]]
            else:
                kept = [c for c in current.clues if all(c.probe != new.probe for new in clues)]
                current.clues = [*clues, *kept * (current.told_at is not None)]
            current.probed = len(episode.symptoms)
            self._repository.save(current, lazy=True)

    def _look_at_ports(self) -> float:
        if not self._ports or self._core.is_one_shot:
            return UNTIL_WOKEN
        every = PORTS_AT_MOST_EVERY if self._announcer.has_seen_a_start else PORTS_EVERY
        if (left := self._ports_seen + every - self._core.clock.monotonic()) > 0:
            return left
        self._announcer.has_seen_a_start, self._ports_seen = False, self._core.clock.monotonic()
        self._ports.look()
        return PORTS_EVERY


def _due(episode: Episode, now: float) -> float:
    if wants_probing(episode, now):
        return now
    if episode.failing:
        partly = inf if episode.is_acknowledged or episode.was_muted else episode.partly_mended_at
        return min(now + (MINUTE / 4 if episode.was_muted else DAY), partly)
    well_since = episode.last if episode.conditions else episode.restarted
    return well_since + episode.hold if well_since else now + DAY
