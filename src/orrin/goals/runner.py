"""One turn of one goal: take a step, or hand in the report, or close on the ledger's evidence."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orrin.base.clock import Clock
from orrin.base.store import Store
from orrin.core.faults import Faults
from orrin.goals.model import Goal, Report
from orrin.goals.planner import (
    MOST_TRIES,
    REPORT,
    Advanced,
    DeadEnd,
    Planner,
    Step,
    StepResult,
    Waiting,
)
from orrin.goals.repository import GoalRepository
from orrin.goals.types import GoalState
from orrin.values import origins
from orrin.values.outcomes import Failed
from orrin.values.payloads import GoalRound
from orrin.values.percepts import Duty, Percept, Post, Urge

HANDED_IN = "handed in"
FIRST_RETRY = 7.0
_HAND_IN_AGAIN_AFTER = 600.0


@dataclass(frozen=True, kw_only=True)
class GoalRunner:
    store: Store
    clock: Clock
    faults: Faults
    repository: GoalRepository
    planner: Planner
    post: Post
    evidence_for: Callable[[str], int | None]
    """The decision that put a subject on the ledger, if any has."""

    def take_turn(self, goal: Goal) -> None:
        """A turn is dropped if the user changed the goal meanwhile."""
        goal = replace(goal, due=self.clock.time(), waits_for="")
        if HANDED_IN in goal.progress.facts and (decision := self.evidence_for(goal.subject)):
            self.repository.save(self._met(goal, decision))
        elif (plan := self.planner.plan(goal)) is None:
            self.fail(goal)
        elif plan:
            self._apply(goal, plan[0], self._run(plan[0], goal))
        else:
            self.hand_in(goal)

    def _run(self, step: Step, goal: Goal) -> StepResult:
        with self.faults.boundary(f"step {step.name}") as boundary:
            return step.run(goal)
        return Failed(boundary.error)

    def _apply(self, goal: Goal, step: Step, result: StepResult) -> None:
        if isinstance(result, Advanced):
            progress = result.goal.progress
            progress = replace(progress, facts=(*progress.facts, step.gives))
            self.repository.save(replace(result.goal, progress=progress), lazy=True)
        elif isinstance(result, Waiting):
            self.repository.save(
                replace(result.goal, due=result.until, waits_for=result.event), lazy=True
            )
        else:
            self._stall(goal, step, result)

    def _stall(self, goal: Goal, step: Step, failure: Failed | DeadEnd) -> None:
        """The next turn plans afresh. The stall is a surprise, and so ignites deliberation."""
        tries = goal.progress.failures.get(step.name, 0) + 1
        wait = FIRST_RETRY * 4 ** (tries - 1)
        if isinstance(failure, DeadEnd):
            tries, wait = MOST_TRIES, 0.0
        stalled = replace(
            goal,
            due=self.clock.time() + wait,
            progress=replace(goal.progress, failures={**goal.progress.failures, step.name: tries}),
            history=goal.noting(failure.summary),
        )
        text = f"Goal {goal.id} has stalled: {failure.summary}"
        percept = self._percept(goal, "stalled", Report(text, origins.ORRIN, 0.3))
        self._save_and_post(stalled, replace(percept, surprise=0.6, urge=Urge.EXAMINE))

    def fail(self, goal: Goal) -> None:
        reason = goal.history[-1] if goal.history else "there is no way to do it"
        text = f"I could not {goal.title(self.clock.zone)}: {reason}"
        report = Report(text, origins.ORRIN, 0.2 if goal.aim.is_own else 1.0)
        percept = replace(self._percept(goal, "failed", report), duty=Duty.PROMISE)
        self._save_and_post(replace(goal, state=GoalState.FAILED), percept)

    def tell_meanwhile(self, goal: Goal, report: Report) -> None:
        """For news that comes while the report of its round is still on its way."""
        self._save_and_post(
            goal, replace(self._percept(goal, goal.aim.kind, report), duty=Duty.PROMISE)
        )

    def hand_in(self, goal: Goal) -> None:
        """The loop delivers the report, puts it on the ledger, and makes the goal due again."""
        report, facts = goal.progress.report, goal.progress.facts
        assert report is not None
        progress = replace(goal.progress, facts=tuple(dict.fromkeys((*facts, REPORT, HANDED_IN))))
        again = self.clock.time() + _HAND_IN_AGAIN_AFTER
        percept = self._percept(goal, goal.aim.kind.replace(" ", "_"), report)
        self._save_and_post(
            replace(goal, progress=progress, due=again, waits_for=""),
            replace(percept, duty=Duty.PROMISE, payload=GoalRound(goal.id, goal.round)),
        )

    def _met(self, goal: Goal, decision: int) -> Goal:
        now = self.clock.time()
        ending = "missed" if goal.is_missed else "met"
        line = f"{ending} on {self.clock.local(now):%Y-%m-%d %H:%M}, by decision {decision}"
        goal = replace(goal, evidence=decision, met=now, history=goal.noting(line))
        if not goal.aim.standing:
            return replace(goal, state=GoalState.DONE)
        # From the last occasion at the earliest, or a clock set back would repeat it.
        after = max(now, goal.progress.occasion or now, goal.progress.instead_of or now)
        progress = goal.round_after(after, self.clock.zone)
        if goal.schedule and not progress.occasion:  # the series has reached its end
            return replace(goal, state=GoalState.DONE)
        return replace(
            goal,
            round=goal.round + 1,
            progress=progress,
            due=progress.occasion or now,
            exceptions=goal.exceptions_after(after, self.clock.zone),
        )

    def _save_and_post(self, goal: Goal, percept: Percept) -> None:
        with self.store.transaction():
            if self.repository.save(goal):
                self.post(percept)

    def _percept(self, goal: Goal, kind: str, report: Report) -> Percept:
        return Percept(
            kind=f"goal.{kind}",
            text=report.text + goal.aim.credit,
            origin=report.origin,
            theme=f"goal.{kind}:{goal.id}",
            time=self.clock.time(),
            intensity=report.importance,
            entities=(f"goal {goal.id}",),
        )
