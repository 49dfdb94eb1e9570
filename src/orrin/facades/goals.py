"""`agent.goals`"""

from orrin.functions.goals.desk import Desk
from orrin.values.goals import GoalReport, Order


class Goals:
    """Times are phrases, as in conversation. An unclear one raises `UnclearError`."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def all(self, *, closed_too: bool = False) -> list[GoalReport]:
        return [self._desk.report(goal) for goal in self._desk.book.all(closed_too=closed_too)]

    def get(self, id_: int) -> GoalReport:
        return self._desk.report(self._desk.book.get(id_))

    def add(self, order: Order) -> GoalReport:
        return self._desk.report(self._desk.place(order))

    def snooze(self, id_: int, when: str = "") -> GoalReport:
        """For a reminder that is already done, this sets a new one."""
        return self._desk.report(self._desk.snooze(id_, [when] if when else []))

    def change(self, id_: int, *, when: str = "", text: str = "") -> GoalReport:
        """Returns the goal that replaces it."""
        return self._desk.report(self._desk.change(id_, [when] if when else [], text))

    def cancel(self, id_: int) -> GoalReport:
        return self._desk.report(self._desk.cancel(id_))
