"""Where goals are placed, listed, snoozed, changed and cancelled, from any surface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from orrin.base.clock import Clock
from orrin.base.errors import InputError, UnclearError
from orrin.base.store import Store
from orrin.goals import occasions
from orrin.goals.aims import Aims
from orrin.goals.model import Aim, Goal, Progress
from orrin.goals.occasions import Occasion
from orrin.goals.planner import Planner
from orrin.goals.repository import GoalRepository
from orrin.goals.schedules import Once, Schedule
from orrin.goals.steps import watching
from orrin.goals.timing.amend import amend
from orrin.goals.timing.parts import WHOLE, Part, divided, joined
from orrin.goals.timing.phrases import as_length, read, read_change, replacement
from orrin.goals.timing.resolve import readings, resolve
from orrin.goals.timing.slots import Slots
from orrin.goals.types import GoalKind, GoalReport, GoalState, Order

MOST_OPEN = 100_000
MOST_WATCHES = 500
"""Each is tried against every batch of log lines, or every reading of the host."""

_WATCHES = (GoalKind.MENTION, GoalKind.LIMIT)
USUAL_SNOOZE = "in 10 minutes"


@dataclass(frozen=True, slots=True)
class Changed:
    goals: list[Goal]
    """Those that carry it on. A series that no longer fits one schedule becomes several."""
    once: Once | None = None
    """The new time, if one occasion moved."""
    dropped: Schedule | None = None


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

    def restore(self, id_: int) -> Goal:
        """A cancelled goal is set again, under a new number."""
        with self.store.transaction():
            goal = self.repository.get(id_)
            return self._heir(goal, goal.schedule)

    def copy(self, id_: int, when: Sequence[str]) -> Goal:
        """Another goal like it, with what `when` names changed."""
        with self.store.transaction():
            goal = self._open(id_)
            if goal.schedule is None:
                raise InputError(f"goal {id_} has no time to change")
            schedule = amend(goal.schedule, when, self.clock.now())
            standing = not isinstance(schedule, Once)
            return self.adopt(replace(goal.aim, schedule=schedule, standing=standing))

    def resume(self, id_: int, exceptions: Mapping[str, float | None] | None = None) -> Goal:
        """It comes at its usual times again, but for its own exceptions or those given."""
        with self.store.transaction():
            goal = self._open(id_)
            if exceptions is None and not goal.snoozed_until:
                raise InputError(f"goal {id_} is not paused")
            kept = goal.exceptions if exceptions is None else exceptions
            usual = replace(goal, snoozed_until=0, exceptions=kept)
            return self._replace(usual, [goal.schedule])[0]

    def snooze(self, id_: int, when: Sequence[str], *, just_delivered: bool = False) -> Goal:
        """Put a goal off. For a reminder already delivered, set a new one with the same words."""
        when = [as_length(each) or each for each in when] or [USUAL_SNOOZE]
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
        return self.bring_back(self.subject_of(reminder, delivered), reminder.aim, when)

    def subject_of(self, reminder: Goal, delivered: float) -> str:
        """What a snooze of it brings back."""
        return reminder.brings_back or f"goal {reminder.id} on {self.clock.local(delivered):%F}"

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
            if text:
                goal = replace(goal, aim=self.aims.reworded(goal.aim, text))
                (goal,) = self._replace(goal, [goal.schedule])
            return self.move(goal.id, when).goals[0] if when else goal

    def move(self, id_: int, when: Sequence[str], part: Part = WHOLE) -> Changed:
        with self.store.transaction():
            goal, now = self._open(id_), self.clock.now()
            if goal.schedule is None:
                raise InputError(f"goal {id_} has no time to change")
            part, when = _with_what_is_replaced(part, when)
            if not goal.aim.standing:
                return Changed(self._replace(goal, [amend(goal.schedule, when, now)]))
            pieces = divided(goal.schedule, part, now)
            # "An hour later" has a meaning only for one occasion.
            if pieces and not (part and readings(when, read_change)[-1].shift):
                new = amend(pieces[0], when, now)
                if not isinstance(new, Once):
                    return Changed(self._replace(goal, joined([new, *pieces[1:]], now)))
                if not pieces[1:]:
                    return self._move_next(goal, new)
            return self._move_named(goal, part, when)

    def cancel_part(self, id_: int, part: Part) -> Changed:
        """What is left goes on. If nothing is, the goal is cancelled."""
        with self.store.transaction():
            goal, zone = self._open(id_), self.clock.zone
            is_series = goal.aim.standing and goal.schedule
            pieces = divided(is_series, part, self.clock.now()) if is_series else []
            if pieces[1:]:
                return Changed(self._replace(goal, pieces[1:]), dropped=pieces[0])
            if pieces or not is_series:
                self.cancel(id_)
                return Changed([])
            skipped = self._named(goal, part)
            goal = occasions.excepted(goal, {each.usual: None for each in skipped}, zone)
            if not goal.progress.occasion:  # that was the last of them
                self.cancel(id_)
                return Changed([])
            history = goal.noting(f"skipped {Once(skipped[0].at).describe(zone)}")
            return Changed([self._save(replace(goal, history=history))])

    def _replace(self, goal: Goal, schedules: Sequence[Schedule | None]) -> list[Goal]:
        goals = [self._heir(goal, each) for each in schedules]
        self.cancel(goal.id, f"replaced by {' and '.join(f'goal {new.id}' for new in goals)}")
        return goals

    def _heir(self, goal: Goal, schedule: Schedule | None) -> Goal:
        standing = not isinstance(schedule, Once) if schedule else goal.aim.standing
        new = self.adopt(replace(goal.aim, schedule=schedule, standing=standing))
        new = occasions.inherited(new, goal, self.clock.now())
        return self._save(replace(new, brings_back=goal.brings_back))

    def _named(self, goal: Goal, part: Part) -> list[Occasion]:
        if found := occasions.named(goal, part, self.clock.now()):
            return found
        raise InputError(f"goal {goal.id} does not come then")

    def _move_named(self, goal: Goal, part: Part, when: Sequence[str]) -> Changed:
        occasion, *others = self._named(goal, part)
        if others:
            raise InputError("it comes more than once that day; name the time too")
        to = amend(Once(occasion.at), when, self.clock.now())
        if not isinstance(to, Once):
            raise UnclearError("One occasion cannot repeat. To which day and time?")
        if occasions.passes_another(goal, occasion.usual, to.at, self.clock.zone):
            raise UnclearError("That would take it past another of its times. When instead?")
        return self._move_once(goal, occasion.usual, to)

    def _move_next(self, goal: Goal, to: Once) -> Changed:
        """If that day's occasion is over, the reminder comes once more, and the next one stays."""
        series, zone, usual = goal.schedule, self.clock.zone, goal.usual
        assert series

        def is_that_day(time: float | None) -> bool:
            return self.clock.local(time or 0).date() == self.clock.local(to.at).date()

        midnight = self.clock.local(to.at).replace(hour=0, minute=0, second=0).timestamp()
        if (
            to.at < usual
            and not is_that_day(usual)
            and is_that_day(series.next_after(midnight - 1, zone))
        ):
            return Changed([self.repeat(goal, to.at, [to.describe(zone)])], once=to)
        if occasions.passes_another(goal, usual, to.at, zone) or (
            is_that_day(series.next_after(usual, zone)) and not is_that_day(usual)
        ):
            raise UnclearError(
                f"It comes {series.describe(zone)}, next on {Once(usual).describe(zone)}. "
                "To change them all, answer as in “every Friday”. "
                "For one, say as in “move Friday's reminder to 7pm”."
            )
        return self._move_once(goal, usual, to)

    def _move_once(self, goal: Goal, usual: float, to: Once) -> Changed:
        history = goal.noting(f"moved to {to.describe(self.clock.zone)}, this once")
        goal = occasions.excepted(goal, {usual: to.at}, self.clock.zone)
        return Changed([self._save(replace(goal, history=history))], once=to)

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
            is_missed=goal.state is GoalState.DONE and goal.is_missed,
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


def _with_what_is_replaced(part: Part, when: Sequence[str]) -> tuple[Part, list[str]]:
    """In "from 8pm to 9pm", the first time names the part to change."""
    pairs = [replacement(phrase) or (None, phrase) for phrase in when]
    old = next((old for old, _ in reversed(pairs) if old), Slots())
    return replace(part, slots=replace(part.slots, **old.filled())), [new for _, new in pairs]
