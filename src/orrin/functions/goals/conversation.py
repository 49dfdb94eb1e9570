"""Goals in conversation. What is unclear gets a question, and the next message can answer it."""

import re
from dataclasses import dataclass, replace

from orrin.clock import HOUR, MINUTE
from orrin.effects.digests import Digests
from orrin.effects.replies import Replies
from orrin.errors import InputError, NotFoundError, UnclearError
from orrin.functions.conversation import reply, replying
from orrin.functions.goals.desk import Desk
from orrin.goals.model import Goal
from orrin.language.goal_requests import Command, Request, plainly, understand
from orrin.language.timing.phrases import read
from orrin.store import Checkpoints
from orrin.text.display import count
from orrin.text.words import terms
from orrin.values.functions import Moment
from orrin.values.goals import GoalKind, Order
from orrin.values.outcomes import Outcome
from orrin.values.schedules import describe_time

QUESTION_STANDS_FOR = 10 * MINUTE
_JUST_NOW = 12 * HOUR
_MOST_LISTED = 15
_KINDS = {
    "remind": {GoalKind.REMINDER},
    "watch": {GoalKind.MENTION, GoalKind.LIMIT},
    "expect": {GoalKind.EXPECTATION},
    "question": {GoalKind.QUESTION},
    "brief": {GoalKind.BRIEF},
    "digest": {GoalKind.DIGEST},
}
_GENERIC = {"goal", "last", "one", "number", "everyth", *_KINDS}


@dataclass(slots=True)
class _Pending:
    order: Order | None = None
    command: Command | None = None
    asked: float = 0.0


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
        if request := understand(moment.message):
            return request
        answer = plainly(moment.message)
        answer = f"at {answer}" if answer.isdigit() else answer
        if not read(answer):
            return None
        pending = Checkpoints(self._desk.store).restore("goal question", _Pending)
        if not 0 <= moment.time - pending.asked <= QUESTION_STANDS_FOR:
            return None
        if pending.order:
            return replace(pending.order, when=(*pending.order.when, answer))
        return pending.command and replace(pending.command, when=answer)

    def _carry_out(self, request: Request | None, moment: Moment) -> str:
        match request:
            case Order(kind=GoalKind.DIGEST, when=()):
                return self._digest()
            case Order():
                return self._promise(self._desk.place(request, moment.decision))
            case Command(action="list"):
                return self._list(self._matching(request.target))
            case Command(action="cancel"):
                return self._cancel(request.target)
            case Command(action="snooze"):
                return self._snooze(request, moment.time)
            case Command(when=when) if when:
                return self._promise(self._desk.change(self._the_one(request.target).id, when))
        raise UnclearError("To when?")

    def _digest(self) -> str:
        digest = self._digests.compose()
        if digest is None:
            return "Nothing has been held back."
        self._digests.mark_delivered(digest.last_notice)
        return digest.text

    def _promise(self, goal: Goal) -> str:
        zone, first = self._desk.clock.zone, goal.progress.occasion
        start = f", starting {describe_time(first, zone)}" if first and goal.aim.standing else ""
        return f"I'll {goal.aim.title(zone)}{start} (goal {goal.id})."

    def _cancel(self, target: str) -> str:
        everything = re.search(r"(?i)\b(?:all|every)\b", target)
        goals = self._matching(target) if everything else [self._the_one(target)]
        for goal in goals:
            self._desk.cancel(goal.id)
        return f"Cancelled:\n{self._list(goals)}" if goals else "There is nothing to cancel."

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

    def _the_one(self, target: str) -> Goal:
        if (number := _number_in(target)) is not None:
            return self._desk.book.get(number)
        goals = self._matching(target)
        if goals and re.search(r"(?i)^(?:it|that|this)\b|\blast\b", target):
            return goals[-1]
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
        return not wanted or wanted <= set(terms(goal.aim.title(self._desk.clock.zone)))


def _number_in(target: str) -> int | None:
    match = re.fullmatch(
        r"(?i)(?:(?:goal|reminder|watch|question|number|no\.) )*#?(\d{1,18})", target
    )
    return int(match[1]) if match else None
