"""Where goals are placed, listed, snoozed, changed and cancelled, from any surface."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

from orrin.base.clock import Clock
from orrin.base.errors import InputError, UnclearError
from orrin.base.store import Store
from orrin.goals.aims import Aims
from orrin.goals.model import Aim, Goal, Progress
from orrin.goals.planner import Planner
from orrin.goals.repository import GoalRepository
from orrin.goals.schedules import Once
from orrin.goals.steps import watching
from orrin.goals.timing.amend import amend
from orrin.goals.timing.phrases import read
from orrin.goals.timing.resolve import resolve
from orrin.goals.types import GoalKind, GoalReport, GoalState, Order

MOST_OPEN = 100_000
MOST_WATCHES = 500
"""Each is tried against every batch of log lines, or every reading of the host."""

_WATCHES = (GoalKind.MENTION, GoalKind.LIMIT)
_USUAL_SNOOZE = "in 10 minutes"


@dataclass(frozen=True, kw_only=True)
class GoalManager:
    store: Store
    clock: Clock
    repository: GoalRepository
    aims: Aims
    planner: Planner

    def place(self, order: Order, decision: int | None = None) -> Goal:
        with self.store.transaction():
            return self.adopt(self.aims.of(order), decision)

    def adopt(self, aim: Aim, decision: int | None = None) -> Goal:
        """`decision` is the one that set the goal, and is paid when the goal is met."""
        if aim.kind in _WATCHES and self.repository.count_open(_WATCHES) >= MOST_WATCHES:
            raise InputError(f"there are already {MOST_WATCHES} watches; cancel one first")
        if len(self.repository) >= MOST_OPEN:
            raise InputError(f"there are already {MOST_OPEN:,} open goals; cancel one first")
        now = self.clock.time()
        occasion = (aim.schedule.next_after(now, self.clock.zone) or now) if aim.schedule else None
        goal = Goal(
            aim=aim,
            created=now,
            set_by=decision,
            due=occasion or now,
            progress=Progress.toward(occasion, self.clock.zone),
        )
        return self.repository.add(watching.armed(goal))

    def cancel(self, id_: int, note: str = "cancelled by you") -> Goal:
        with self.store.transaction():
            goal = self._open(id_)
            return self._save(replace(goal, state=GoalState.CANCELLED, history=goal.noting(note)))

    def snooze(self, id_: int, when: Sequence[str], *, just_delivered: bool = False) -> Goal:
        """Put a goal off. For a reminder already delivered, set a new one with the same words."""
        when = when or [_USUAL_SNOOZE]
        schedule = self._snoozed_until(when)
        with self.store.transaction():
            goal = self.repository.get(id_)
            is_over = just_delivered or goal.state is GoalState.DONE
            if is_over and goal.aim.kind is GoalKind.REMINDER:
                return self.repeat(goal, goal.met or 0, when)
            goal = self._open(id_)
            if (occasion := goal.progress.occasion or 0) > schedule.at:
                schedule = self._counted_from(occasion, when[-1], id_)
            note = f"snoozed until {schedule.describe(self.clock.zone)}"
            return self._save(replace(goal, snoozed_until=schedule.at, history=goal.noting(note)))

    def repeat(self, reminder: Goal, delivered: float, when: Sequence[str]) -> Goal:
        """It keeps its own words, however often it is put off."""
        subject = reminder.brings_back or f"goal {reminder.id} on {self.clock.local(delivered):%F}"
        return self.bring_back(subject, reminder.aim, when)

    def bring_back(self, subject: str, aim: Aim, when: Sequence[str]) -> Goal:
        """A second snooze of one subject takes the place of the first."""
        aim = replace(aim, schedule=self._snoozed_until(when), standing=False)
        with self.store.transaction():
            earlier = self.repository.bringing_back(subject)
            new = self._save(replace(self.adopt(aim), brings_back=subject))
            for goal in earlier:
                self.cancel(goal.id, f"replaced by goal {new.id}")
            return new

    def change(self, id_: int, when: Sequence[str], text: str = "") -> Goal:
        """An aim is fixed, so the goal is replaced, unless only one occasion of a series moves."""
        with self.store.transaction():
            goal = self._open(id_)
            if not (when or text):
                raise InputError("give a new time or a new text")
            if when and goal.schedule is None:
                raise InputError(f"goal {id_} has no time to change")
            schedule = (
                amend(goal.schedule, when, self.clock.now()) if when and goal.schedule else None
            )
            if goal.aim.standing and isinstance(schedule, Once):
                return self._move_once(self.change(id_, (), text) if text else goal, schedule)
            aim = self.aims.reworded(goal.aim, text) if text else goal.aim
            aim = replace(aim, schedule=schedule or goal.schedule)
            aim = replace(aim, standing=not isinstance(schedule, Once)) if schedule else aim
            new = self._save(replace(self.adopt(aim), brings_back=goal.brings_back))
            self.cancel(id_, f"replaced by goal {new.id}")
            return new

    def _move_once(self, goal: Goal, to: Once) -> Goal:
        """If that day's occasion is over, the reminder comes once more, and the next one stays."""
        series, zone = goal.schedule, self.clock.zone
        usual = goal.progress.instead_of or goal.progress.occasion or 0
        assert series

        def is_that_day(time: float | None) -> bool:
            return self.clock.local(time or 0).date() == self.clock.local(to.at).date()

        midnight = self.clock.local(to.at).replace(hour=0, minute=0, second=0).timestamp()
        if (
            to.at < usual
            and not is_that_day(usual)
            and is_that_day(series.next_after(midnight - 1, zone))
        ):
            return self.repeat(goal, to.at, [to.describe(zone)])
        following = series.next_after(usual, zone) or inf
        if to.at >= following or (is_that_day(following) and not is_that_day(usual)):
            raise UnclearError(
                f"It comes {series.describe(zone)}, and I can move only its next time, "
                f"{Once(usual).describe(zone)}. To change them all, answer as in “every Friday”."
            )
        progress = Progress.toward(to.at, zone, instead_of=usual)
        history = goal.noting(f"moved to {to.describe(zone)}, this once")
        return self._save(
            replace(goal, due=to.at, progress=progress, snoozed_until=0, history=history)
        )

    def _snoozed_until(self, when: Sequence[str]) -> Once:
        schedule = resolve(when, self.clock.now())
        if not isinstance(schedule, Once):
            raise InputError("a snooze needs one time, and not a repeating one")
        return schedule

    def report(self, goal: Goal) -> GoalReport:
        is_open = goal.state is GoalState.OPEN
        upcoming = goal.upcoming if is_open else 0
        steps = self.planner.plan(goal) if is_open else None
        return GoalReport(
            id=goal.id,
            kind=goal.aim.kind,
            state=goal.state,
            title=goal.title(self.clock.zone),
            done_when=goal.aim.done_when,
            is_own=goal.aim.is_own,
            next=self.clock.local(upcoming) if upcoming > self.clock.time() else None,
            plan=() if steps is None else (*(step.name for step in steps), "deliver"),
            history=goal.history,
            evidence=goal.evidence,
        )

    def _counted_from(self, occasion: float, when: str, id_: int) -> Once:
        """A snooze that would end before the goal is due makes sense only as a length of time."""
        slots = read(when)
        if not slots or slots.filled().keys() != {"ahead"}:
            due = Once(occasion).describe(self.clock.zone)
            raise InputError(f"goal {id_} is not due until {due}; move it instead")
        schedule = resolve([when], self.clock.local(occasion))
        assert isinstance(schedule, Once)
        return schedule

    def _open(self, id_: int) -> Goal:
        goal = self.repository.get(id_)
        if goal.state is not GoalState.OPEN:
            raise InputError(f"goal {id_} is already {goal.state}")
        return goal

    def _save(self, goal: Goal) -> Goal:
        saved = self.repository.save(goal)
        assert saved, "it was loaded in this transaction"
        return saved
