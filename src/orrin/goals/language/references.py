"""Which of the user's goals some words mean, as in "the dentist reminder" or "that one"."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from math import inf

from orrin.base.clock import HOUR, Clock
from orrin.base.errors import InputError, NotFoundError
from orrin.base.text.display import count
from orrin.base.text.words import terms
from orrin.goals.model import Goal
from orrin.goals.repository import GoalRepository
from orrin.goals.types import GoalKind

JUST_NOW = 12 * HOUR
"""For so long, a reminder that went off is what "it" may mean."""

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


@dataclass(frozen=True)
class Naming:
    repository: GoalRepository
    clock: Clock

    def listing(self, goals: list[Goal]) -> str:
        zone = self.clock.zone
        lines = [f"{goal.id}. {goal.title(zone)}" for goal in goals[:_MOST_LISTED]]
        if len(goals) > _MOST_LISTED:
            lines.append(f"and {len(goals) - _MOST_LISTED:,} more; see `orrin goals`")
        return "\n".join(lines) or "There are none open."

    def asked_to_list(self, target: str) -> list[Goal]:
        kind, _, day = target.partition(" ")
        clock, goals = self.clock, self.matching(kind)
        if not day:
            return goals
        ahead = timedelta(days=day.lower() == "tomorrow")
        midnight = datetime.combine(clock.now().date() + ahead, time(0), clock.zone)
        start, end = max(midnight.timestamp() - 1, clock.time()), midnight + timedelta(days=1)
        return [goal for goal in goals if self._first_after(goal, start) < end.timestamp()]

    def _first_after(self, goal: Goal, time: float) -> float:
        if goal.schedule is None:
            return inf
        if goal.upcoming > time:
            return goal.upcoming
        after = max(time, goal.progress.instead_of or time)
        return goal.schedule.next_after(after, self.clock.zone) or inf

    def the_one(self, target: str) -> Goal:
        if (number := _number_in(target)) is not None:
            return self.repository.get(number)
        goals = self.matching(target)
        if _THAT.match(target):
            since = goals[-1].created if goals else self.clock.time() - JUST_NOW
            gone_off = self.repository.last_met(GoalKind.REMINDER, since)
            if gone_off and gone_off.met != since and self.is_named(gone_off, target):
                return gone_off
            goals = goals[-1:]
        if len(goals) == 1:
            return goals[0]
        if not goals:
            raise NotFoundError("no open goal matches that")
        example = f"name one by its number, as in “goal {goals[0].id}”"
        raise InputError(f"{count(len(goals), 'goal')} match; {example}\n{self.listing(goals)}")

    def matching(self, target: str) -> list[Goal]:
        goals = self.repository.all()
        return [goal for goal in goals if not goal.aim.is_own and self.is_named(goal, target)]

    def is_named(self, goal: Goal, target: str) -> bool:
        if (number := _number_in(target)) is not None:
            return number == goal.id
        words = set(terms(target)) - {"everi"}
        if any(goal.aim.kind not in _KINDS[word] for word in words & _KINDS.keys()):
            return False
        wanted = words - _GENERIC
        return not wanted or wanted <= set(terms(self._names_for(goal)))

    def _names_for(self, goal: Goal) -> str:
        """Its title, and its time as people say it. "Today's" never names a whole series."""
        clock = self.clock
        names = [goal.title(clock.zone)]
        if goal.upcoming and goal.schedule:
            due = clock.local(goal.upcoming)
            minutes = f":{due:%M}" if due.minute else ""
            names.append(f"{due.hour % 12 or 12}{minutes}{'pm' if due.hour >= 12 else 'am'}")
            if not goal.aim.standing:
                names.append(
                    {0: "today", 1: "tomorrow"}.get((due.date() - clock.now().date()).days, "")
                )
        return " ".join(names)


def _number_in(target: str) -> int | None:
    match = re.fullmatch(
        r"(?i)(?:(?:goal|reminder|watch|question|number|no\.) )*#?(\d{1,18})", target
    )
    return int(match[1]) if match else None
