"""All of Orrin that the server can reach. The facade and a running daemon both fit it."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from orrin.values.clients import News
from orrin.values.decisions import Decision
from orrin.values.goals import GoalReport, Order
from orrin.values.memories import Memory

T = TypeVar("T")


class Clients(Protocol):
    def remember(self, client: str, text: str) -> Memory: ...

    def recall(self, query: str, k: int) -> list[Memory]: ...

    def why(self, decision: int | None = None) -> Decision: ...

    def news(self, client: str, since: str = "") -> News: ...

    def place(self, client: str, order: Order) -> GoalReport: ...

    def goals(self, client: str) -> list[GoalReport]: ...

    def cancel(self, client: str, goal: int) -> GoalReport: ...


class Connections(Protocol):
    @property
    def clients(self) -> Clients: ...


class Agent(Protocol):
    @property
    def connections(self) -> Connections: ...


class Visit(Protocol):
    def __call__(
        self, act: Callable[[Agent], T], *, repeatable: bool, up_to_date: bool = False
    ) -> tuple[T, bool]:
        """Reach Orrin for one act. Returns its result, and whether a daemon is running."""
