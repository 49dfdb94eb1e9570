"""`agent.connections`, on a running daemon."""

from dataclasses import asdict, dataclass

from orrin.cli.remote.calls import Call
from orrin.values.clients import News
from orrin.values.decisions import Decision
from orrin.values.feeds import Batch, FeedReport, Receipt
from orrin.values.goals import GoalReport, Order
from orrin.values.memories import Memory
from orrin.values.plugins import PluginReport


@dataclass(frozen=True)
class RemoteSources:
    call: Call

    def observe(self, batch: Batch) -> Receipt:
        return self.call(Receipt, "POST", "observe", **asdict(batch))

    def all(self) -> list[FeedReport]:
        return self.call(list[FeedReport], "GET", "sources")

    def remove(self, source: str) -> None:
        self.call(type(None), "POST", "sources/remove", source=source)


@dataclass(frozen=True)
class RemotePlugins:
    call: Call

    def load(self) -> list[PluginReport]:
        return self.call(list[PluginReport], "POST", "plugins/load")

    def reload(self) -> list[PluginReport]:
        return self.call(list[PluginReport], "POST", "plugins/reload")

    def all(self) -> list[PluginReport]:
        return self.call(list[PluginReport], "GET", "plugins")


@dataclass(frozen=True)
class RemoteClients:
    call: Call

    def remember(self, client: str, text: str) -> Memory:
        return self.call(Memory, "POST", "clients/remember", client=client, text=text)

    def recall(self, query: str, k: int) -> list[Memory]:
        return self.call(list[Memory], "POST", "clients/recall", query=query, k=k)

    def why(self, decision: int | None = None) -> Decision:
        return self.call(Decision, "POST", "clients/why", decision=decision)

    def news(self, client: str, since: str = "") -> News:
        return self.call(News, "POST", "clients/news", client=client, since=since)

    def place(self, client: str, order: Order) -> GoalReport:
        return self.call(GoalReport, "POST", "clients/place", client=client, order=asdict(order))

    def goals(self, client: str) -> list[GoalReport]:
        return self.call(list[GoalReport], "POST", "clients/goals", client=client)

    def cancel(self, client: str, goal: int) -> GoalReport:
        return self.call(GoalReport, "POST", "clients/cancel", client=client, goal=goal)


class RemoteConnections:
    def __init__(self, call: Call) -> None:
        self.sources = RemoteSources(call)
        self.plugins = RemotePlugins(call)
        self.clients = RemoteClients(call)
