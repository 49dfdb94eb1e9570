"""The routes for goals and channels."""

from fastapi import APIRouter

from orrin.facades.channels import Channels
from orrin.facades.goals import Goals
from orrin.values.goals import Delivery, GoalReport, Order
from orrin.web.api import Text


def goal_routes(goals: Goals) -> APIRouter:
    router = APIRouter(prefix="/goals")

    @router.get("")
    def list_goals(closed_too: bool = False) -> list[GoalReport]:
        return goals.all(closed_too=closed_too)

    @router.post("")
    def add_goal(order: Order) -> GoalReport:
        return goals.add(order)

    @router.get("/{goal}")
    def get_goal(goal: int) -> GoalReport:
        return goals.get(goal)

    @router.post("/{goal}/snooze")
    def snooze_goal(goal: int, when: Text = "") -> GoalReport:
        return goals.snooze(goal, when)

    @router.patch("/{goal}")
    def change_goal(goal: int, when: Text = "", text: Text = "") -> GoalReport:
        return goals.change(goal, when=when, text=text)

    @router.delete("/{goal}")
    def cancel_goal(goal: int) -> GoalReport:
        return goals.cancel(goal)

    return router


def channel_routes(channels: Channels) -> APIRouter:
    router = APIRouter(prefix="/channels")

    @router.get("")
    def list_channels() -> Delivery:
        return channels.report()

    @router.post("")
    def add_channel(url: Text, name: Text = "") -> Delivery:
        return channels.add(url, name)

    @router.post("/remove")
    def remove_channel(name: Text) -> Delivery:
        return channels.remove(name)

    @router.put("/quiet-hours")
    def set_quiet_hours(span: Text) -> Delivery:
        return channels.set_quiet_hours(span)

    return router
