"""Runs what has been approved, sees whether it helped, and calls for the next remedy."""

import os
import threading
from collections.abc import Callable

from orrin.actions.functions import call_for_remedy
from orrin.actions.remedies import Remedies
from orrin.actions.repository import Action, Attempt
from orrin.actions.types import Stage, Verdict
from orrin.base import processes
from orrin.base.clock import HOUR, MINUTE
from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.context import Core
from orrin.core.effects import standard
from orrin.incidents import wording
from orrin.incidents.model import Episode
from orrin.senses.logs.activity import INTERVAL
from orrin.values import origins
from orrin.values.outcomes import Credit, Effect, EffectKind
from orrin.values.payloads import IncidentRef
from orrin.values.percepts import Duty, Percept

TAKES_EFFECT_WITHIN, AFTER_A_FAILURE = 30.0, 5.0
"""Seconds after a run in which the trouble must stop."""

STAYS_CLOSED_FOR = 3 * MINUTE
LAPSES_AFTER = {Stage.OFFERED: HOUR, Stage.APPROVED: 5 * MINUTE}
KEPT_OUTPUT = 4000

_BUSY_PAUSE, _WATCHFUL_PAUSE = 1.0, 10.0
_RIDES_WITHIN = 2.0
"""Seconds in which a notice of the incident may take the news along."""

_KEYS = ("ORRIN_", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY")


class Runner(Worker):
    def __init__(self, core: Core, remedies: Remedies, sweep: Callable[[], None]) -> None:
        self._core = core
        self._remedies = remedies
        self._repository = remedies.repository
        self._incidents = remedies.incidents.repository
        self._sweep = sweep
        self._called: dict[int, float] = {}

    def step(self) -> float:
        with self._core.store.transaction():
            for attempt in self._repository.live():
                self._follow(attempt, self._core.clock.time())
            episodes = self._incidents.open() if self._repository.all() else []
            for episode in episodes:
                self.consider(episode)
        for attempt in self._repository.live():
            if attempt.stage is Stage.APPROVED:
                self._start(attempt.id)
        live = self._repository.live()
        if any(each.verdict is Verdict.AWAITED or _is_untold(each) for each in live):
            return _BUSY_PAUSE
        return _WATCHFUL_PAUSE if live or episodes else UNTIL_WOKEN

    def consider(self, episode: Episode) -> None:
        """Within a transaction."""
        remedies, now = self._remedies, self._core.clock.time()
        if self._core.is_one_shot or not (declared := remedies.declared_for(episode)):
            return
        for attempt in self._repository.for_incident(episode.id):
            if attempt.verdict is Verdict.ENDED:  # it may just have come back
                self._follow(attempt, now)
        self._called = {id_: t for id_, t in self._called.items() if abs(now - t) < _BUSY_PAUSE}
        if remedies.eligible(episode):
            if episode.id not in self._called:
                self._called[episode.id] = now
                self._core.inbox.post(call_for_remedy(episode, now))
        elif (auto := [a for a in declared if a.is_auto]) and remedies.is_waiting(episode):
            stop = Attempt(action=auto[0].name, incident=episode.id, time=now, stage=Stage.WITHHELD)
            self._repository.save(stop)

    def hear_of_end(self, episode: Episode) -> None:
        """No offer stands any longer, and a return of it starts afresh."""
        for attempt in self._repository.for_incident(episode.id):
            is_queued = attempt.stage is Stage.APPROVED and attempt.decision
            if is_queued or attempt.stage in (Stage.OFFERED, Stage.WITHHELD):
                attempt.stage = Stage.OVERTAKEN
                self._repository.save(attempt)
            elif attempt.verdict in (Verdict.AWAITED, Verdict.ENDED) and episode.has_recovered:
                episode.ended_by = f"{attempt.action} was run"
                self._incidents.save(episode)

    def _follow(self, attempt: Attempt, now: float) -> None:
        episode, age = self._incidents.find(attempt.incident or 0), abs(now - attempt.time)
        if attempt.stage in LAPSES_AFTER and age > LAPSES_AFTER[attempt.stage]:
            attempt.stage = Stage.LAPSED
            self._repository.save(attempt)
        elif _is_untold(attempt) and episode and age >= _RIDES_WITHIN:
            self._tell(episode, now)
            attempt.is_told = True
            self._repository.save(attempt)
        elif attempt.stage is Stage.FINISHED:
            verdict = _verdict_on(attempt, episode, now)
            if verdict is not attempt.verdict:
                attempt.verdict, attempt.judged = verdict, now
                self._repository.save(attempt)
                if episode and attempt.decision:
                    self._pay(attempt, episode, now)

    def _pay(self, attempt: Attempt, episode: Episode, now: float) -> None:
        core, decision = self._core, attempt.decision
        if attempt.verdict is Verdict.FAILED:
            core.decisions.credit(Credit(decision, standard.FAILURE, "it did not help"))
        elif attempt.verdict is Verdict.HELPED:
            evidence, subject = tuple(e.origin for e in episode.troubles), f"run {attempt.id}"
            effect = Effect(EffectKind.REMEDY, attempt.action, evidence, subject=subject)
            paid = core.ledger.enter(effect, decision, now)
            core.decisions.credit(Credit(decision, paid, "the incident closed, and stayed closed"))

    def _tell(self, episode: Episode, now: float) -> None:
        self._core.inbox.post(
            Percept(
                kind="incident.action",
                text=f"{wording.title(episode)}\n{self._remedies.last_line(episode.id)}",
                origin=origins.ORRIN,
                theme=f"incident:{episode.id}",
                time=now,
                intensity=episode.gravity,
                duty=Duty.ALERT,
                payload=IncidentRef(episode.id, is_follow_up=True),
            )
        )

    def _start(self, id_: int) -> None:
        """That it has started is committed first, so no crash can have it run twice."""
        with self._core.store.transaction():
            attempt, approved = self._repository.attempt(id_), self._repository.approved()
            if attempt.stage is not Stage.APPROVED:
                return
            action = next((each for each in approved if each.name == attempt.action), None)
            attempt.stage = Stage.RUNNING if action else Stage.LAPSED
            attempt.time = self._core.clock.time()
            self._repository.save(attempt)
        if action and self._core.driver.is_cycling():
            threading.Thread(target=self._run, args=(action, id_), daemon=True).start()
        elif action:
            self._run(action, id_)

    def _run(self, action: Action, id_: int) -> None:
        status, output = _execute(action)
        with self._core.faults.boundary("action"), self._core.store.transaction():
            attempt = self._repository.attempt(id_)
            attempt.stage, attempt.status, attempt.output = Stage.FINISHED, status, output
            attempt.ended = self._core.clock.time()
            attempt.verdict = Verdict.AWAITED if attempt.incident else Verdict.NONE
            self._repository.save(attempt)
        self._sweep()
        self._core.waker("actions")()


def _is_untold(attempt: Attempt) -> bool:
    return attempt.stage in (Stage.OFFERED, Stage.WITHHELD) and not attempt.is_told


def _verdict_on(attempt: Attempt, episode: Episode | None, now: float) -> Verdict:
    """A check says at once that the trouble has stopped. Of a log, only time can tell."""
    if episode is None or (episode.closed is not None and not episode.has_recovered):
        return Verdict.NONE
    if attempt.verdict is Verdict.ENDED:
        if episode.failing or episode.last > attempt.judged:
            return Verdict.RELAPSED
        has_stayed = episode.closed is not None and now - episode.last >= STAYS_CLOSED_FOR
        return Verdict.HELPED if has_stayed else Verdict.ENDED
    is_only_checks = len(episode.conditions) == len(episode.troubles)
    if episode.closed is not None or (is_only_checks and not episode.failing):
        return Verdict.ENDED
    if now - attempt.ended < (TAKES_EFFECT_WITHIN if attempt.status == 0 else AFTER_A_FAILURE):
        return Verdict.AWAITED
    return Verdict.FAILED if episode.is_active(now, INTERVAL) else Verdict.ENDED


def _execute(action: Action) -> tuple[int | None, str]:
    """More is masked than is kept, so that no secret is parted from its label."""
    environment = {name: each for name, each in os.environ.items() if not name.startswith(_KEYS)}
    try:
        finished = processes.run(
            action.command,
            seconds=action.seconds,
            keep_end=True,
            is_guarded=True,
            folder=action.folder,
            environment=environment,
        )
    except OSError as error:
        return None, printable(f"it could not be started: {error.strerror}")
    said = finished.output.decode(errors="replace").replace("\r\n", "\n")
    return finished.status, printable(mask_secrets(said))[-KEPT_OUTPUT:]
