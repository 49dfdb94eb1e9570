"""Goals in conversation. What is unclear gets a question, and the next message can answer it."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from math import inf

from orrin.clock import HOUR, MINUTE, Clock
from orrin.effects.digests import Digests
from orrin.effects.replies import Replies
from orrin.errors import InputError, NotFoundError, UnclearError
from orrin.functions.conversation import reply, replying
from orrin.functions.goals.desk import Desk
from orrin.goals.model import Goal
from orrin.language.goal_commands import Command
from orrin.language.goal_requests import Request, plainly, understand
from orrin.language.timing.phrases import as_time
from orrin.store import Checkpoints
from orrin.text.display import count
from orrin.text.words import terms
from orrin.values.functions import Moment
from orrin.values.goals import GoalKind, GoalState, Order
from orrin.values.outcomes import Outcome
from orrin.values.schedules import Once, describe_time

QUESTION_STANDS_FOR = 10 * MINUTE
_JUST_NOW = 12 * HOUR
_JUST_SET = 2 * MINUTE
_MOST_LISTED = 15
_KINDS = {
    "remind": {GoalKind.REMINDER},
    "alarm": {GoalKind.REMINDER},
    "timer": {GoalKind.REMINDER},
    "watch": {GoalKind.MENTION, GoalKind.LIMIT},
    "expect": {GoalKind.EXPECTATION},
    "question": {GoalKind.QUESTION},
    "brief": {GoalKind.BRIEF},
    "digest": {GoalKind.DIGEST},
}
_GENERIC = {"goal", "last", "one", "number", "everyth", *_KINDS}
_THAT = re.compile(r"(?i)(?:it|that|this)\b|.*\blast\b")
_NEVER_MIND = re.compile(r"(?i)never ?mind|forget it|cancel(?: it| that)?|no")
_A_TASK = re.compile(r"(?i)(?:to|about|that) ")


@dataclass(slots=True)
class _Pending:
    order: Order | None = None
    command: Command | None = None
    asked: float = 0.0

    def answered_by(self, answer: str) -> Request | None:
        request = self.order or self.command
        if request is None:
            return None
        if _NEVER_MIND.fullmatch(answer):
            return Command("drop")
        if when := as_time(answer):
            return replace(request, when=(*request.when, when))
        if self.order and not self.order.text and _A_TASK.match(answer):
            return replace(self.order, text=answer)
        return None


class GoalTalk:
    spec = replace(replying("manage_goals"), precedence=1)

    def __init__(self, desk: Desk, digests: Digests, replies: Replies) -> None:
        self._desk = desk
        self._digests = digests
        self._replies = replies

    def applies(self, moment: Moment) -> bool:
        return bool(moment.message) and self._request(moment) is not None

    def run(self, moment: Moment) -> Outcome:
        request = self._request(moment)
        checkpoints = Checkpoints(self._desk.store)
        pending = checkpoints.restore("goal question", _Pending)
        pending.order = pending.command = None
        try:
            text = self._carry_out(request, moment)
        except UnclearError as question:
            pending.asked = moment.time
            pending.order = request if isinstance(request, Order) else None
            pending.command = request if isinstance(request, Command) else None
            text = str(question)
        except (InputError, NotFoundError) as error:
            text = f"I can't do that: {error}."
        checkpoints.save()
        return reply(self._replies, moment, text)

    def _request(self, moment: Moment) -> Request | None:
        request = understand(moment.message)
        pending = Checkpoints(self._desk.store).restore("goal question", _Pending)
        if 0 <= moment.time - pending.asked <= QUESTION_STANDS_FOR and (
            answered := pending.answered_by(plainly(moment.message))
        ):
            return answered
        if isinstance(request, Command) and request.is_correction:
            goals = self._matching("")
            return request if goals and moment.time - goals[-1].created <= _JUST_SET else None
        return request

    def _carry_out(self, request: Request | None, moment: Moment) -> str:
        match request:
            case Order(kind=GoalKind.DIGEST, when=()):
                return self._digest()
            case Order(kind=GoalKind.REMINDER, text=""):
                raise UnclearError("Of what? Answer as in “to call the bank”.")
            case Order():
                return self._promise(self._desk.place(request, moment.decision))
            case Command(action="drop"):
                return "All right, I have set nothing."
            case Command(action="list"):
                return self._list(self._listed(request.target))
            case Command(action="cancel"):
                return self._cancel(request.target)
            case Command(action="snooze"):
                return self._snooze(request, moment.time)
            case Command(action="postpone"):
                return self._postpone(request, moment.time)
            case Command(when=when) if when:
                return self._change(self._the_one(request.target), when)
        raise UnclearError("To when?")

    def _digest(self) -> str:
        digest = self._digests.compose()
        if digest is None:
            return "Nothing has been held back."
        self._digests.mark_delivered(digest.last_notice)
        return digest.text

    def _promise(self, goal: Goal) -> str:
        return promise(goal, self._desk.clock)

    def _cancel(self, target: str) -> str:
        everything = re.search(r"(?i)\b(?:all|every)\b", target)
        goals = self._matching(target) if everything else [self._the_one(target)]
        for goal in goals:
            self._desk.cancel(goal.id)
        return f"Cancelled:\n{self._list(goals)}" if goals else "There is nothing to cancel."

    def _change(self, goal: Goal, when: tuple[str, ...]) -> str:
        """A reminder that has gone off can only be set again."""
        if goal.state is GoalState.DONE:
            return self._promise(self._desk.snooze(goal.id, when))
        return self._promise(self._desk.change(goal.id, when))

    def _postpone(self, command: Command, now: float) -> str:
        """What is still to come once is moved. Anything else is snoozed, and keeps its schedule."""
        goal, span = self._the_one(command.target), command.when[0]
        if len(command.when) > 1:
            return self._change(goal, command.when[1:])
        if goal.state is GoalState.OPEN and isinstance(goal.aim.schedule, Once):
            return self._change(goal, (f"{span} after",))
        when: tuple[str, ...] = (f"in {span}",)
        if (due := goal.progress.occasion) and now - (goal.met or -inf) > _JUST_NOW:
            when = (describe_time(due, self._desk.clock.zone), f"{span} after")
        return self._snooze(Command("snooze", f"goal {goal.id}", when), now)

    def _snooze(self, command: Command, now: float) -> str:
        """A reminder that has just gone off is the likeliest thing to be snoozed."""
        last = self._desk.book.last_met(GoalKind.REMINDER, since=now - _JUST_NOW)
        if last and self._is_named(last, command.target):
            return self._promise(self._desk.snooze(last.id, command.when, just_delivered=True))
        goal = self._desk.snooze(self._the_one(command.target).id, command.when)
        if not goal.snoozed_until:
            return self._promise(goal)
        until = describe_time(goal.snoozed_until, self._desk.clock.zone)
        return f"Goal {goal.id} is snoozed until {until}."

    def _list(self, goals: list[Goal]) -> str:
        zone = self._desk.clock.zone
        lines = [f"{goal.id}. {goal.aim.title(zone)}" for goal in goals[:_MOST_LISTED]]
        if len(goals) > _MOST_LISTED:
            lines.append(f"and {len(goals) - _MOST_LISTED:,} more; see `orrin goals`")
        return "\n".join(lines) or "There are none open."

    def _listed(self, target: str) -> list[Goal]:
        kind, _, day = target.partition(" ")
        clock, goals = self._desk.clock, self._matching(kind)
        if not day:
            return goals
        ahead = timedelta(days=day.lower() == "tomorrow")
        midnight = datetime.combine(clock.now().date() + ahead, time(0), clock.zone)
        start, end = max(midnight.timestamp() - 1, clock.time()), midnight + timedelta(days=1)
        return [
            goal
            for goal in goals
            if goal.aim.schedule
            and (goal.aim.schedule.next_after(start, clock.zone) or inf) < end.timestamp()
        ]

    def _the_one(self, target: str) -> Goal:
        if (number := _number_in(target)) is not None:
            return self._desk.book.get(number)
        goals = self._matching(target)
        if _THAT.match(target):
            since = goals[-1].created if goals else self._desk.clock.time() - _JUST_NOW
            gone_off = self._desk.book.last_met(GoalKind.REMINDER, since)
            if gone_off and gone_off.met != since and self._is_named(gone_off, target):
                return gone_off
            goals = goals[-1:]
        if len(goals) == 1:
            return goals[0]
        if not goals:
            raise NotFoundError("no open goal matches that")
        example = f"name one by its number, as in “goal {goals[0].id}”"
        raise InputError(f"{count(len(goals), 'goal')} match; {example}\n{self._list(goals)}")

    def _matching(self, target: str) -> list[Goal]:
        goals = self._desk.book.all()
        return [goal for goal in goals if not goal.aim.is_own and self._is_named(goal, target)]

    def _is_named(self, goal: Goal, target: str) -> bool:
        if (number := _number_in(target)) is not None:
            return number == goal.id
        words = set(terms(target)) - {"everi"}
        if any(goal.aim.kind not in _KINDS[word] for word in words & _KINDS.keys()):
            return False
        wanted = words - _GENERIC
        return not wanted or wanted <= set(terms(self._names_for(goal)))

    def _names_for(self, goal: Goal) -> str:
        """Its title, and its time as people say it. "Today's" never names a whole series."""
        clock = self._desk.clock
        names = [goal.aim.title(clock.zone)]
        if goal.progress.occasion:
            due = clock.local(goal.progress.occasion)
            minutes = f":{due:%M}" if due.minute else ""
            names.append(f"{due.hour % 12 or 12}{minutes}{'pm' if due.hour >= 12 else 'am'}")
            if not goal.aim.standing:
                names.append(
                    {0: "today", 1: "tomorrow"}.get((due.date() - clock.now().date()).days, "")
                )
        return " ".join(names)


def promise(goal: Goal, clock: Clock) -> str:
    zone, first = clock.zone, goal.progress.occasion
    start = f", starting {describe_time(first, zone)}" if first and goal.aim.standing else ""
    return f"I'll {goal.aim.title(zone)}{start} (goal {goal.id})."


def _number_in(target: str) -> int | None:
    match = re.fullmatch(
        r"(?i)(?:(?:goal|reminder|watch|question|number|no\.) )*#?(\d{1,18})", target
    )
    return int(match[1]) if match else None
