"""Delivers what a goal came to. Its entry on the ledger is what lets the goal close."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orrin.core.effects.notices import Notices
from orrin.core.inbox import Inbox
from orrin.goals.digests import Digests
from orrin.goals.model import Goal
from orrin.goals.repository import GoalRepository
from orrin.goals.types import GoalKind, GoalState
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Credit, Done, Effect, EffectKind, Outcome
from orrin.values.payloads import GoalRound
from orrin.values.percepts import IMPORTANT, REPORTABLE, Duty, Percept, Urge
from orrin.values.regulation import Demand

GOAL_MET = 0.5
_LOOK_AHEAD = 100


@dataclass(frozen=True, kw_only=True)
class DeliverReport:
    """It is the only arm for a promise, so nothing that is learned can mute one."""

    repository: GoalRepository
    notices: Notices
    digests: Digests
    inbox: Inbox
    evidence_for: Callable[[str], int | None]
    spec = Spec(
        name="keep_promise",
        effort=Effort.LIGHT,
        serves=Urge.INTERRUPT,
        discharges=Duty.PROMISE,
        relieves=Demand.ATTEND,
    )

    def applies(self, moment: Moment) -> bool:
        return moment.focus is not None and moment.focus.duty is Duty.PROMISE

    def run(self, moment: Moment) -> Outcome:
        (report,) = moment.percepts
        if report.kind == f"goal.{GoalKind.MENTION}":
            self._absorb_echoes(report)
        if not isinstance(occasion := report.payload, GoalRound):
            return Done(self._tell(report, moment.decision))
        goal = self.repository.find(occasion.goal)
        if goal is None or not self._awaits(goal, occasion):
            return Done("no longer wanted")
        self.repository.save(replace(goal, due=moment.time))
        if goal.aim.kind is GoalKind.DIGEST and goal.mark:
            self.digests.mark_delivered(goal.mark[0])
        effect = Effect(EffectKind.GOAL, report.text, (report.origin,), subject=goal.subject)
        credits = (Credit(goal.set_by, GOAL_MET, f"goal {goal.id} was met"),) if goal.set_by else ()
        return Done(self._tell(report, moment.decision), (effect,), credits)

    def _awaits(self, goal: Goal, occasion: GoalRound) -> bool:
        is_current = goal.state is GoalState.OPEN and goal.round == occasion.round
        return is_current and not self.evidence_for(goal.subject)

    def _tell(self, report: Percept, decision: int) -> str:
        if report.intensity < REPORTABLE:
            return "noted"
        held = report.intensity < IMPORTANT
        notice = self.notices.add(report.text, decision, held=held)
        return f"{'held back' if held else 'told you'}, as notice {notice}"

    def _absorb_echoes(self, report: Percept) -> None:
        """The line that was asked about may also be a new error. One notice is enough."""
        self.inbox.resolve(
            other
            for other in self.inbox.waiting(_LOOK_AHEAD)
            if other.origin == report.origin
            and other.duty is None
            and report.intensity >= IMPORTANT
            and any(line and line in report.text for line in other.quote.split(" — "))
        )
