"""Keeps goals at their times when the zone changes, or the clock turns out to have been ahead."""

from dataclasses import dataclass, replace
from datetime import timedelta, timezone

from orrin.base.clock import HOUR, MINUTE, Clock
from orrin.base.store import Checkpoints, Store
from orrin.goals.model import Goal, Progress
from orrin.goals.repository import GoalRepository
from orrin.goals.schedules import Calendar, Interval, Once
from orrin.goals.types import GoalKind, GoalState

SET_BACK = HOUR
"""A smaller step back is waited out, so that nothing comes twice."""

_NOTED_EVERY = 10 * MINUTE


@dataclass(slots=True)
class _LastSeen:
    time: float = 0.0
    zone: str = ""


class ClockChanges:
    def __init__(self, store: Store, repository: GoalRepository, clock: Clock) -> None:
        self._repository = repository
        self._clock = clock
        self._checkpoints = Checkpoints(store)
        self._seen = self._checkpoints.restore("goal clock", _LastSeen)

    def follow(self) -> None:
        seen, now, zone = self._seen, self._clock.time(), str(self._clock.zone)
        is_set_back = now < seen.time - SET_BACK
        if not (is_set_back or zone != seen.zone or now > seen.time + _NOTED_EVERY):
            return
        if is_set_back or zone != seen.zone:
            for goal in self._repository.all(closed_too=is_set_back):
                adjusted = self._in_this_zone(self._set_back(goal, now) if is_set_back else goal)
                if adjusted != goal and not self._repository.save(adjusted):
                    return  # it was changed meanwhile, and the next step tries again
        seen.time, seen.zone = now, zone
        self._checkpoints.save()

    def _set_back(self, goal: Goal, now: float) -> Goal:
        """What was done at a time that has not yet come is still to be done."""
        schedule, is_open = goal.schedule, goal.state is GoalState.OPEN
        if schedule is None:
            return replace(goal, due=now) if is_open and goal.due is not None else goal
        if max(goal.met or 0, goal.created) <= now + SET_BACK:
            return goal
        was_early = goal.state is GoalState.DONE and goal.aim.kind is GoalKind.REMINDER
        if not ((is_open and goal.aim.standing) or (was_early and goal.created <= now)):
            return goal
        progress = goal.round_after(now, self._clock.zone)
        if not progress.occasion:
            return goal
        return replace(
            goal,
            state=GoalState.OPEN,
            round=goal.round + 1,
            met=None,
            due=progress.occasion,
            progress=progress,
            history=goal.noting("set again, since the clock had been ahead"),
        )

    def _in_this_zone(self, goal: Goal) -> Goal:
        """A recurring time follows the wall clock. A single one keeps its moment."""
        schedule, progress, zone = goal.schedule, goal.progress, self._clock.zone
        is_elapsed = (
            isinstance(schedule, Once)
            or (isinstance(schedule, Interval) and schedule.seconds)
            or (isinstance(schedule, Calendar) and schedule.zone)
        )
        if (
            is_elapsed
            or not progress.occasion
            or progress.facts
            or goal.state is not GoalState.OPEN
        ):
            return goal
        if progress.utc_offset is None:
            return replace(goal, progress=Progress.toward(progress.occasion, zone))

        def moved(time: float) -> float:
            was = timezone(timedelta(seconds=progress.utc_offset or 0))
            return self._clock.local(time).astimezone(was).replace(tzinfo=zone).timestamp()

        if (occasion := moved(progress.occasion)) == progress.occasion:
            return goal
        usual = progress.instead_of and moved(progress.instead_of)
        return replace(
            goal,
            due=occasion,
            progress=Progress.toward(occasion, zone, instead_of=usual),
            counts_from=(usual or occasion) if isinstance(schedule, Interval) else None,
        )
