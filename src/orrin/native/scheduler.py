"""The worker that offers the loop a run when there is something to learn, and sees runs through."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from orrin.base.clock import DAY, HOUR, MINUTE, Clock
from orrin.base.text.display import count
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.native.journal import Journal, Mark
from orrin.native.sources import Sources
from orrin.native.trainer import Trainer
from orrin.values import origins
from orrin.values.percepts import Percept, Post, Urge
from orrin.values.regulation import HostState

OFFER = "native.unlearned"
PLENTY = "plenty"

SMALLEST_CORPUS = 20_000
SMALLEST_ADDITION = 0.02
LARGE_ADDITION = 0.25
"""Both as shares of what has been learned."""

QUIET_FOR = 2 * MINUTE
LOOK_EVERY = 5 * MINUTE
LISTEN_EVERY = 0.5
STRAIN_BORNE_FOR = 40.0
"""Seconds, and so three readings of the machine. A burst is not worth giving up a run for."""

_BUSY_CPU = 0.6
_BUSY_MEMORY = 0.9
_STRAINED = 0.25


def hindrance(host: HostState, *, bears_strain: bool = False) -> str:
    """Why the machine should be left alone, if it should. A run's own load is no reason."""
    reasons = {
        host.paused: bool(host.paused),
        "the machine is on battery": host.on_battery,
        "the machine is busy": (
            host.loads.get("cpu", 0) - host.own_cpu > _BUSY_CPU
            or host.loads.get("memory", 0) > _BUSY_MEMORY
        ),
        "the machine is under strain": host.deviation >= _STRAINED and not bears_strain,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


@dataclass(frozen=True, slots=True)
class Budget:
    journal: Journal
    daily_seconds: float

    def left(self) -> float:
        """Nothing, if it is too little to be worth starting a process for."""
        left = self.daily_seconds - self.journal.seconds_today()
        return left if left >= self.daily_seconds / 4 else 0.0


@dataclass(kw_only=True)
class TrainingScheduler(Worker):
    clock: Clock
    trainer: Trainer
    journal: Journal
    sources: Sources
    budget: Budget
    may_offer: Callable[[], bool]
    host: Callable[[], HostState]
    quiet_for: Callable[[], float]
    post: Post
    waits_for_runs: bool
    """Under a virtual clock, no time may pass while the process works."""
    _next_offer: float = -inf
    _between_offers: float = HOUR
    _unlearned: tuple[tuple[Mark, Mark], int] | None = None
    _next_reconciling: float = -inf
    _is_discarded: bool = False
    _strained_since: float = inf

    def step(self) -> float:
        if self.clock.monotonic() >= self._next_reconciling:
            self._next_reconciling = self.clock.monotonic() + HOUR
            self.trainer.reconcile()
        if session := self.trainer.session:
            if session.choice and (reason := self._reason_to_stop()):
                self.trainer.interrupt(reason)
            has_more = self.trainer.advance(LISTEN_EVERY if self.waits_for_runs else 0.0)
            self._next_offer, self._between_offers = self.clock.monotonic() + HOUR, HOUR
            return 0.0 if has_more or self.waits_for_runs else LISTEN_EVERY
        self._strained_since = inf
        if not self.may_offer():
            return HOUR if self.journal.state.model else UNTIL_WOKEN
        was_discarded, self._is_discarded = self._is_discarded, self.journal.state.was_discarded
        if self._is_discarded and not was_discarded:  # offers that were declined no longer count
            self._next_offer, self._between_offers = -inf, HOUR
        is_time = self.clock.monotonic() >= self._next_offer and self.quiet_for() >= QUIET_FOR
        if is_time and not hindrance(self.host()) and self.budget.left():
            self._consider()
        return LOOK_EVERY

    def close(self) -> None:
        self.trainer.interrupt("Orrin was stopped")

    def _reason_to_stop(self) -> str:
        host, now = self.host(), self.clock.monotonic()
        is_strained = host.deviation >= _STRAINED
        self._strained_since = min(self._strained_since, now) if is_strained else inf
        return hindrance(host, bears_strain=now - self._strained_since < STRAIN_BORNE_FOR)

    def _consider(self) -> None:
        state, card = self.journal.state, self.journal.card()
        new, known = self._size_unlearned(state.learned), card.corpus_bytes if card else 0
        if new >= max(LARGE_ADDITION * known, 0 if card else SMALLEST_CORPUS):
            self._offer(PLENTY, f"has {count(new, 'byte')} of new text to learn")
        elif card and new >= SMALLEST_ADDITION * max(known, SMALLEST_CORPUS):
            self._offer("little", f"has {count(new, 'byte')} of new text to learn")
        elif card and state.has_more_to_learn:
            self._offer("more", "was still improving when its time ran out")

    def _size_unlearned(self, learned: Mark) -> int:
        """Measured again only when something has been added."""
        span = learned, self.sources.mark()
        if not self._unlearned or self._unlearned[0] != span:
            self._unlearned = span, self.sources.size_after(learned)
        return self._unlearned[1]

    def _offer(self, amount: str, text: str) -> None:
        """The amount is the context in which the loop learns whether training pays."""
        self._next_offer = self.clock.monotonic() + self._between_offers
        self._between_offers = min(2 * self._between_offers, DAY)  # until one is taken up
        self.post(
            Percept(
                kind=OFFER,
                text=f"The native model {text}",
                gist=amount,
                origin=origins.ORRIN,
                theme=OFFER,
                time=self.clock.time(),
                intensity=0.3,
                surprise=0.35,  # enough to be thought about, which heavy work needs
                urge=Urge.EXAMINE,
            )
        )
