"""Steps for goals that have a time: reminders and digests."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from orrin.base.clock import MINUTE, Clock
from orrin.goals.digests import Digests
from orrin.goals.model import Goal, Report
from orrin.goals.planner import REPORT, Advanced, Step, StepResult, Waiting, reporting
from orrin.goals.schedules import describe_time
from orrin.goals.types import GoalKind
from orrin.values import origins

DUE = "due"
LATE_AFTER = MINUTE
UNTOLD = 0.2
"""The importance of a report that closes its round without a notice."""


def lateness(goal: Goal, clock: Clock) -> str:
    now, schedule = clock.time(), goal.schedule
    due = max(goal.progress.occasion or now, goal.snoozed_until)
    if now - due <= LATE_AFTER:
        return ""
    again = schedule and (schedule.next_after(due, clock.zone) or now + 1) <= now
    return f" (late: due {describe_time(due, clock.zone)}{', and again since' if again else ''})"


@dataclass(frozen=True)
class TimedSteps:
    clock: Clock
    digests: Digests

    def __iter__(self) -> Iterator[Step]:
        yield Step(name="wait until due", needs=frozenset(), gives=DUE, run=self._wait)
        for kind, name, run in (
            (GoalKind.REMINDER, "word the reminder", self._remind),
            (GoalKind.DIGEST, "collect what was held", self._collect),
        ):
            yield Step(name=name, needs=frozenset({kind, DUE}), gives=REPORT, run=run)

    def _wait(self, goal: Goal) -> StepResult:
        occasion = goal.progress.occasion
        return (
            Waiting(goal, occasion) if occasion and occasion > self.clock.time() else Advanced(goal)
        )

    def _remind(self, goal: Goal) -> StepResult:
        return reporting(
            goal, Report(f"Reminder: {goal.aim.task}{lateness(goal, self.clock)}", goal.aim.origin)
        )

    def _collect(self, goal: Goal) -> StepResult:
        digest = self.digests.compose(is_scheduled=goal.schedule is not None)
        if digest is None:
            return reporting(
                goal, Report("Nothing was held back, so no digest", origins.USER, UNTOLD)
            )
        goal = replace(goal, mark=(digest.last_notice,))
        return reporting(goal, Report(digest.text, origins.USER))
