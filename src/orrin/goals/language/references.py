"""Which of the user's goals some words mean, as in "the dentist reminder" or "that one"."""

import re
import sys
from collections.abc import Callable, Set
from dataclasses import dataclass
from datetime import timedelta

from orrin.base.clock import HOUR, MINUTE, Clock
from orrin.base.errors import InputError, NotFoundError
from orrin.base.text.words import terms
from orrin.goals import occasions
from orrin.goals.language.targets import parted
from orrin.goals.model import Goal
from orrin.goals.repository import GoalRepository
from orrin.goals.timing.parts import WHOLE, Part, divided
from orrin.goals.types import GoalKind, GoalState

JUST_NOW = 12 * HOUR
"""For so long, a reminder that went off is what "it" may mean."""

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
_GENERIC = {"goal", "last", "one", "number", "everyth", "onli", "list", *_KINDS}
_RINGS = {"alarm": re.compile(r"(?i)\b(?:alarm|wake)"), "timer": re.compile(r"(?i)\btimer")}
_A_LIMIT = re.compile(
    r"(?i)\b(?:while|until|till|for|when|if|during|after|before|from|this|next|week\w*|month)\b"
)
_THAT = re.compile(r"(?i)(?:it|that|this)\b|.*\blast\b")


class SeveralGoalsError(InputError):
    pass


@dataclass(frozen=True)
class Naming:
    repository: GoalRepository
    clock: Clock
    followers: Callable[[], Set[int]]
    """The reminders that count from an event."""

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
        day_meant = clock.now().date() + ahead
        return [
            goal
            for goal in goals
            if any(at > clock.time() for _, at in occasions.on_day(goal, day_meant, clock.zone))
        ]

    def the_one(self, target: str) -> Goal:
        if (number := _number_in(target)) is not None:
            return self.repository.get(number)
        goals = self.matching(target)
        words, _ = parted(target, "") or (target, WHOLE)
        if _THAT.match(words):
            # "It" is the same goal, whichever of its days is named.
            goals = self.matching("") if words.lower() == "it" else goals
            since = goals[-1].created if goals else self.clock.time() - JUST_NOW
            gone_off = self.repository.last_met(GoalKind.REMINDER, since)
            if (
                gone_off
                and gone_off.state is not GoalState.CANCELLED
                and gone_off.met != since
                and self.has_gone_off(gone_off, target)
            ):
                return gone_off
            goals = goals[-1:]
        goals = goals or self._named_in_full(target)
        if goals[1:] and "remind" not in target.lower():  # "the dentist" is the event itself
            followers = self.followers()
            goals = [each for each in goals if each.id not in followers] or goals
        if len(goals) == 1:
            return goals[0]
        if target and not terms(words) and (latest := self.just_set()) and latest in goals:
            return latest
        if not goals:
            raise NotFoundError("no open goal matches that")
        example = f"name one by its number, as in “goal {goals[0].id}”"
        raise SeveralGoalsError(f"{len(goals):,} goals match; {example}\n{self.listing(goals)}")

    def _named_in_full(self, target: str) -> list[Goal]:
        """Among other words, such as a reason, so long as none of those is a time or a limit."""
        said = set(terms(target))

        def is_meant(goal: Goal) -> bool:
            own, found = set(terms(goal.aim.text)), parted(target, goal.aim.text)
            return bool(found and not found[1] and own - _GENERIC and own <= said)

        return [] if _A_LIMIT.search(target) else list(filter(is_meant, self.matching("")))

    def newest(self) -> Goal | None:
        latest = self.repository.before(sys.maxsize, _MOST_LISTED, closed=False)
        return next((goal for goal in latest if not goal.aim.is_own), None)

    def just_set(self) -> Goal | None:
        goal = self.newest()
        return goal if goal and self.clock.time() - goal.created <= _JUST_SET else None

    def matching(self, target: str) -> list[Goal]:
        goals = self.repository.all()
        return [goal for goal in goals if not goal.aim.is_own and self.is_named(goal, target)]

    def is_named(self, goal: Goal, target: str) -> bool:
        part, now = self._part_if_called(goal, target), self.clock.now()
        if not (part and goal.schedule):
            return part is not None
        return bool(divided(goal.schedule, part, now) or occasions.named(goal, part, now))

    def has_gone_off(self, goal: Goal, target: str) -> bool:
        """Whether the words can mean the occasion that it last had."""
        part, day = self._part_if_called(goal, target), self.clock.local(goal.met or 0).date()
        if part and part.slots.names_a_day and not part.slots.every:
            return day in occasions.days_meant(part.slots, self.clock.now().date())
        return self.is_named(goal, target)

    def part(self, goal: Goal, target: str) -> Part:
        return self._part_if_called(goal, target) or WHOLE

    def _part_if_called(self, goal: Goal, target: str) -> Part | None:
        if not (found := parted(target, goal.aim.text) if goal.schedule else (target, WHOLE)):
            return None
        name, part = found
        if (number := _number_in(name)) is not None:
            return part if number == goal.id else None
        words = set(terms(name)) - {"everi"}
        if any(goal.aim.kind not in _KINDS[word] for word in words & _KINDS.keys()):
            return None
        rings = [_RINGS[word] for word in words & _RINGS.keys()]
        if rings and not any(each.search(goal.aim.text) for each in rings):
            return None
        wanted = words - _GENERIC
        return part if not wanted or wanted <= set(terms(goal.title(self.clock.zone))) else None


def _number_in(target: str) -> int | None:
    match = re.fullmatch(
        r"(?i)(?:(?:goal|reminder|watch|question|number|no\.) )*#?(\d{1,18})", target
    )
    return int(match[1]) if match else None
