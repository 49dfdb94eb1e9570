"""Delivers what a goal came to. Its entry on the ledger is what lets the goal close."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orrin.effects.digests import Digests
from orrin.effects.notices import Notices
from orrin.goals.book import GoalBook
from orrin.goals.model import Goal, id_in
from orrin.perception.inbox import Inbox
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.goals import GoalKind, GoalState
from orrin.values.outcomes import Credit, Done, Effect, EffectKind, Outcome
from orrin.values.percepts import IMPORTANT, REPORTABLE, Duty, Percept, Urge
from orrin.values.regulation import Demand

GOAL_MET = 0.5
_LOOK_AHEAD = 100


@dataclass(frozen=True, kw_only=True)
class KeepPromise:
    """It is the only arm for a promise, so nothing that is learned can mute one."""

    book: GoalBook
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
        if not report.subject:
            return Done(self._tell(report, moment.decision))
        goal = self.book.find(id_in(report.subject))
        if goal is None or not self._awaits(goal, report.subject):
            return Done("no longer wanted")
        self.book.save(replace(goal, due=moment.time))
        if goal.aim.kind is GoalKind.DIGEST and goal.mark:
            self.digests.mark_delivered(goal.mark[0])
        effect = Effect(EffectKind.GOAL, report.text, (report.origin,), subject=report.subject)
        credits = (Credit(goal.set_by, GOAL_MET, f"goal {goal.id} was met"),) if goal.set_by else ()
        return Done(self._tell(report, moment.decision), (effect,), credits)

    def _awaits(self, goal: Goal, subject: str) -> bool:
        is_current = goal.state is GoalState.OPEN and goal.subject == subject
        return is_current and not self.evidence_for(subject)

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
