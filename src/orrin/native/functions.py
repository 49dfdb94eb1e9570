"""Training the native model: the choice to do it, and what that choice earns."""

from collections.abc import Callable
from dataclasses import dataclass

from orrin.base.clock import Clock
from orrin.base.text.display import duration
from orrin.core.effects import standard
from orrin.core.effects.ledger import Ledger
from orrin.native.scheduler import OFFER, PLENTY, Budget, hindrance
from orrin.native.trainer import WORTHWHILE, Choice, Session, Trainer
from orrin.native.types import Run
from orrin.values import origins
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Credit, Done, Effect, EffectKind, Outcome
from orrin.values.percepts import Percept, Post, Urge
from orrin.values.regulation import Demand


@dataclass(frozen=True)
class Train:
    trainer: Trainer
    budget: Budget
    may_train: Callable[[], bool]
    spec = Spec(name="train", effort=Effort.HEAVY, serves=Urge.EXAMINE, relieves=Demand.UNDERSTAND)

    def applies(self, moment: Moment) -> bool:
        if not (moment.focus and moment.focus.kind == OFFER):
            return False
        is_free = self.may_train() and not (self.trainer.session or hindrance(moment.host))
        return is_free and self.budget.left() > 0

    def run(self, moment: Moment) -> Outcome:
        seconds = self.budget.left()
        is_a_gamble = moment.percepts[0].gist != PLENTY
        self.trainer.begin(seconds, Choice(moment.decision, is_a_gamble))
        return Done(f"started training, for {duration(seconds)} of CPU time at most")


@dataclass(frozen=True)
class TrainingReward:
    """Pays the decision behind a run for the gain in validation, once that is known."""

    ledger: Ledger
    credit: Callable[[Credit], None]
    post: Post
    clock: Clock

    def __call__(self, session: Session, run: Run) -> None:
        if not (choice := session.choice) or run.after is None:
            return
        now = self.clock.time()
        if run.gain >= WORTHWHILE:
            reason = f"validation loss fell by {run.gain:.1%}"
            effect = Effect(EffectKind.LEARNING, session.edition, (origins.USER,))
            amount = self.ledger.enter(effect, choice.decision, now)
        else:
            reason = "validation loss did not fall"
            # With plenty of new text it is never held against training, which could not recover.
            amount = standard.FAILURE if choice.is_a_gamble else 0.0
        self.credit(Credit(choice.decision, amount, reason))
        self.post(
            Percept(
                kind="native.trained",
                text=f"Trained the native model: {reason}",
                origin=origins.ORRIN,
                theme="native.trained",
                time=now,
                intensity=0.2,
                urge=Urge.EASE_OFF,
            )
        )
