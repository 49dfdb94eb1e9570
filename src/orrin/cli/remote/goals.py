"""`agent.goals` and `agent.channels`, on a running daemon."""

from dataclasses import asdict, dataclass

from orrin.cli.remote.calls import Call
from orrin.values.goals import Delivery, GoalReport, Order


@dataclass(frozen=True)
class RemoteGoals:
    call: Call

    def all(self, *, closed_too: bool = False) -> list[GoalReport]:
        return self.call(list[GoalReport], "GET", f"goals?closed_too={closed_too}")

    def get(self, id_: int) -> GoalReport:
        return self.call(GoalReport, "GET", f"goals/{id_}")

    def add(self, order: Order) -> GoalReport:
        return self.call(GoalReport, "POST", "goals", **asdict(order))

    def snooze(self, id_: int, when: str = "") -> GoalReport:
        return self.call(GoalReport, "POST", f"goals/{id_}/snooze", when=when)

    def change(self, id_: int, *, when: str = "", text: str = "") -> GoalReport:
        return self.call(GoalReport, "PATCH", f"goals/{id_}", when=when, text=text)

    def cancel(self, id_: int) -> GoalReport:
        return self.call(GoalReport, "DELETE", f"goals/{id_}")


@dataclass(frozen=True)
class RemoteChannels:
    call: Call

    def report(self) -> Delivery:
        return self.call(Delivery, "GET", "channels")

    def add(self, url: str, name: str = "") -> Delivery:
        return self.call(Delivery, "POST", "channels", url=url, name=name)

    def remove(self, name: str) -> Delivery:
        return self.call(Delivery, "POST", "channels/remove", name=name)

    def set_quiet_hours(self, span: str) -> Delivery:
        return self.call(Delivery, "PUT", "channels/quiet-hours", span=span)
