"""Carries out a message that cancels, moves, snoozes or pauses a goal, and words the reply."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from math import inf

from orrin.base import codec
from orrin.base.clock import Clock
from orrin.base.errors import InputError, UnclearError
from orrin.goals import occasions
from orrin.goals.language.changes import THIS_WEEK, Command
from orrin.goals.language.loose import is_a_timer
from orrin.goals.language.provisos import has_a_proviso
from orrin.goals.language.references import JUST_NOW, Naming
from orrin.goals.manager import USUAL_SNOOZE, GoalManager
from orrin.goals.model import Goal
from orrin.goals.schedules import Interval, Once, describe_time
from orrin.goals.timing.numbers import in_figures
from orrin.goals.timing.phrases import read
from orrin.goals.timing.resolve import resolve
from orrin.goals.timing.spelling import WEEKDAY
from orrin.goals.types import GoalKind, GoalState
from orrin.values.functions import Moment
from orrin.values.intents import Message, Offer, Response

_NO_EXCEPTIONS = (
    "I have changed nothing, as that has an exception. Name each one that you mean, as in "
    "“cancel goal 2”."
)
_TO_GET_BACK = "To get them back, say “undo”. `orrin goals --all` has their words and times."
_NEXT_DAY = re.compile(rf"(?i)\bnext {WEEKDAY}\b(?! week)")
_BARE_NUMBER = re.compile(r"at (\d+)")


@dataclass(frozen=True, slots=True)
class _Exceptions:
    goal: int
    exceptions: dict[str, float | None]


@dataclass(frozen=True, slots=True)
class _Undoing:
    restores: tuple[int, ...] = ()
    cancels: tuple[int, ...] = ()
    resumes: tuple[_Exceptions, ...] = ()


@dataclass(frozen=True)
class Alterations:
    _manager: GoalManager
    _naming: Naming

    def restore(self, message: Message, _moment: Moment) -> str:
        """The message is the `_Undoing` that the last change left."""
        undoing, manager = codec.load(_Undoing, message.text), self._manager
        for id_ in undoing.cancels:
            manager.cancel(id_)
        goals = [
            *map(manager.restore, undoing.restores),
            *(manager.resume(each.goal, each.exceptions) for each in undoing.resumes),
        ]
        return " ".join(map(self._promise, goals)) or "Undone."

    def make(self, request: Command, moment: Moment) -> Response:
        """Its undoing is worked out from the goals that were open before and after."""
        before = {goal.id: goal for goal in self._naming.matching("")}
        text = self._alter(request, moment)
        after = {goal.id: goal for goal in self._naming.matching("")}
        undoing = _Undoing(
            restores=tuple(id_ for id_ in before if id_ not in after),
            cancels=tuple(id_ for id_ in after if id_ not in before),
            resumes=tuple(
                _Exceptions(id_, dict(old.exceptions))
                for id_, old in before.items()
                if (new := after.get(id_)) and not old.snoozed_until
                if new.snoozed_until or new.exceptions != old.exceptions
            ),
        )
        undo = Offer("schedule.restore", codec.dump(undoing)) if undoing != _Undoing() else None
        return Response(text, undo=undo)

    def _alter(self, request: Command, moment: Moment) -> str:
        match request:
            case Command(target=target) if self._spares_some(target):
                return f"{_NO_EXCEPTIONS}\n{self._naming.listing(self._naming.matching(''))}"
            case Command(action="cancel" | "skip"):
                return self._cancel(request.target, is_skip=request.action == "skip")
            case Command(action="reword"):
                goal = self._naming.the_one(request.target)
                return self._promise(self._manager.change(goal.id, (), request.text))
            case Command(action="copy"):
                goal = self._naming.the_one(request.target)
                return self._promise(self._manager.copy(goal.id, request.when))
            case Command(action="resume"):
                return self._promise(self._manager.resume(self._naming.the_one(request.target).id))
            case Command(action="snooze"):
                return self._snooze(request, moment.time)
            case Command(action="pause"):
                return self._pause(request)
            case Command(action="postpone"):
                return self._postpone(request, moment.time)
            case Command(when=when) if when:
                return self._change(self._naming.the_one(request.target), request.target, when)
        raise UnclearError("To when?")

    def _spares_some(self, target: str) -> bool:
        if not has_a_proviso(target, ()):
            return False
        return has_a_proviso(target, [each.aim.text for each in self._naming.matching(target)])

    def _promise(self, goal: Goal) -> str:
        return promise(goal, self._manager.clock)

    def _cancel(self, target: str, *, is_skip: bool) -> str:
        everything = re.search(r"(?i)\b(?:all|every)\b", target)
        goals = self._naming.matching(target) if everything else [self._naming.the_one(target)]
        ended, lines = [], []
        with self._manager.store.transaction():
            for goal in goals:
                if is_skip and not goal.schedule:
                    raise InputError(f"goal {goal.id} has no time to skip")
                part = self._naming.part(goal, target)
                part = replace(part, is_once=True) if is_skip and not part.slots.every else part
                changed = self._manager.cancel_part(goal.id, part)
                if not changed.goals:
                    ended.append(goal)
                    continue
                zone, dropped = self._manager.clock.zone, changed.dropped
                lead = f"No longer {dropped.describe(zone)}." if dropped else "Skipped."
                lines.append(f"{lead} I'll still {self._titles(changed.goals)}.")
        lines += [f"Cancelled:\n{self._naming.listing(ended)}"] * bool(ended)
        lines += [_TO_GET_BACK] * (len(ended) > 1)
        return "\n".join(lines) or "There is nothing to cancel."

    def _titles(self, goals: list[Goal]) -> str:
        return ", and ".join(f"{g.title(self._manager.clock.zone)} (goal {g.id})" for g in goals)

    def _change(self, goal: Goal, target: str, when: tuple[str, ...]) -> str:
        """A reminder that has gone off can only be set again."""
        if is_a_timer(goal.aim.text) and (number := _BARE_NUMBER.fullmatch(in_figures(when[-1]))):
            when = (f"in {number[1]} minutes",)
        if goal.state is GoalState.DONE:
            return self._promise(self._manager.snooze(goal.id, when))
        changed = self._manager.move(goal.id, when, self._naming.part(goal, target))
        if changed.once and goal.schedule:
            zone = self._manager.clock.zone
            once = changed.once.describe(zone)
            return f"It comes on {once} this once, and otherwise {goal.schedule.describe(zone)}."
        weeks = which_week(when, changed.goals[0], self._manager.clock)
        return " ".join([*map(self._promise, changed.goals), *weeks])

    def _postpone(self, command: Command, now: float) -> str:
        """What is still to come once is moved. Anything else is snoozed, and keeps its schedule."""
        goal, span = self._naming.the_one(command.target), command.when[0]
        if len(command.when) > 1:
            return self._change(goal, command.target, command.when[1:])
        is_once = isinstance(goal.schedule, Once) or self._is_a_later_one(goal, command.target)
        if goal.state is GoalState.OPEN and is_once:
            return self._change(goal, command.target, (f"{span} after",))
        when: tuple[str, ...] = (f"in {span}",)
        if (due := goal.upcoming) and now - (goal.met or -inf) > JUST_NOW:
            when = (describe_time(due, self._manager.clock.zone), f"{span} after")
        return self._snooze(Command("snooze", f"goal {goal.id}", when), now)

    def _pause(self, command: Command) -> str:
        """Unlike a snoozed one, it comes back at its usual time, and not when the pause ends."""
        goal, clock, when = self._naming.the_one(command.target), self._manager.clock, command.when
        if when == (THIS_WEEK,):
            when = (f"{clock.now().date() + timedelta(days=7 - clock.now().weekday())}",)
        if goal.schedule and goal.aim.standing:
            slots = read(when[-1])
            is_a_day = slots and slots.names_a_day and not (slots.times or slots.part)
            ends = resolve(when, clock.now()).next_after(clock.time(), clock.zone) or clock.time()
            if is_a_day:
                ends = clock.local(ends).replace(hour=0, minute=0).timestamp()
            if resumes := goal.schedule.next_after(ends - 1, clock.zone):
                when = (describe_time(resumes, clock.zone),)
        return self._put_off(goal, when)

    def _snooze(self, command: Command, now: float) -> str:
        """A reminder that has just gone off is the likeliest thing to be snoozed."""
        last = self._manager.repository.last_met(GoalKind.REMINDER, since=now - JUST_NOW)
        latest = None if command.target else self._naming.just_set()
        timer = (
            latest if latest and is_a_timer(latest.aim.text) and not latest.brings_back else None
        )
        if last and not timer and self._naming.has_gone_off(last, command.target):
            return self._promise(self._manager.snooze(last.id, command.when, just_delivered=True))
        goal = timer or self._naming.the_one(command.target)
        if self._is_a_later_one(goal, command.target):
            when = (re.sub(r"(?i)^in (.+)", r"\1 after", w) for w in command.when or [USUAL_SNOOZE])
            return self._change(goal, command.target, tuple(when))
        return self._put_off(goal, command.when)

    def _put_off(self, goal: Goal, when: tuple[str, ...]) -> str:
        goal = self._manager.snooze(goal.id, when)
        if not goal.snoozed_until:
            return self._promise(goal)
        until = describe_time(goal.snoozed_until, self._manager.clock.zone)
        return f"Goal {goal.id} is snoozed until {until}."

    def _is_a_later_one(self, goal: Goal, target: str) -> bool:
        """To snooze the goal for its sake would also hold back those before it."""
        named = occasions.named(goal, self._naming.part(goal, target), self._manager.clock.now())
        return bool(named) and named[0].usual != goal.usual


def promise(goal: Goal, clock: Clock) -> str:
    zone, first, schedule = clock.zone, goal.progress.occasion, goal.schedule
    is_in_title = isinstance(schedule, Interval) and schedule.days and schedule.first == first
    needs_start = goal.aim.standing and not (is_in_title or goal.exceptions)
    start = f", starting {describe_time(first, zone)}" if first and needs_start else ""
    return f"I'll {goal.title(zone)}{start} (goal {goal.id})."


def which_week(when: tuple[str, ...], goal: Goal, clock: Clock) -> list[str]:
    """To some people, "next Friday" is never in this week."""
    found = when and _NEXT_DAY.search(when[-1])
    if not (found and isinstance(goal.schedule, Once)):
        return []
    day = clock.local(goal.schedule.at)
    if day.isocalendar().week != clock.now().isocalendar().week:
        return []
    later = day + timedelta(weeks=1)
    return [f"That is this week. For the next, say “move it to {later.day} {later:%B}”."]
