"""`agent.goals`"""

from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.goals.types import GoalReport, Order

if TYPE_CHECKING:
    from orrin.goals.wiring import GoalsFeature


class Goals(Operations):
    """Times are phrases, as in conversation. An unclear one raises `UnclearError`."""

    _goals: "FeatureRef[GoalsFeature]" = FeatureRef("goals")

    @operation("GET goals")
    def all(self, *, closed_too: bool = False) -> list[GoalReport]:
        manager = self._goals.manager
        return [manager.report(goal) for goal in manager.repository.all(closed_too=closed_too)]

    @operation("GET goals/{goal}")
    def get(self, id_: int) -> GoalReport:
        manager = self._goals.manager
        return manager.report(manager.repository.get(id_))

    @operation("POST goals")
    def add(self, order: Order) -> GoalReport:
        manager = self._goals.manager
        return manager.report(manager.place(order))

    @operation("POST goals/{goal}/snooze")
    def snooze(self, id_: int, when: str = "") -> GoalReport:
        """For a reminder that is already done, this sets a new one."""
        manager = self._goals.manager
        return manager.report(manager.snooze(id_, [when] if when else []))

    @operation("PATCH goals/{goal}")
    def change(self, id_: int, *, when: str = "", text: str = "") -> GoalReport:
        """Returns the goal that replaces it."""
        manager = self._goals.manager
        return manager.report(manager.change(id_, [when] if when else [], text))

    @operation("DELETE goals/{goal}")
    def cancel(self, id_: int) -> GoalReport:
        manager = self._goals.manager
        return manager.report(manager.cancel(id_))
