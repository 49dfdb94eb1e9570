"""The routes for feeds, plug-ins and MCP clients."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request

from orrin.agent import Orrin
from orrin.facades.clients import Clients
from orrin.facades.plugins import Plugins
from orrin.facades.sources import Sources
from orrin.text.lines import LineSplitter
from orrin.values.clients import News
from orrin.values.decisions import Decision
from orrin.values.feeds import Batch, FeedReport, Receipt
from orrin.values.goals import GoalReport, Order
from orrin.values.memories import Memory
from orrin.values.plugins import PluginReport
from orrin.web.api import Text


def routes(agent: Orrin) -> APIRouter:
    router, connections = APIRouter(), agent.connections
    router.include_router(_source_routes(connections.sources))
    router.include_router(_plugin_routes(connections.plugins), prefix="/plugins")
    router.include_router(_client_routes(connections.clients), prefix="/clients")
    return router


async def _body(request: Request) -> bytes:
    return await request.body()


def _source_routes(sources: Sources) -> APIRouter:
    router = APIRouter()

    @router.post("/observe")
    def observe(batch: Batch) -> Receipt:
        return sources.observe(batch)

    @router.post("/observe/{source}")
    def observe_text(
        source: str,
        body: Annotated[bytes, Depends(_body)],
        history: bool = False,
        numbers: bool = True,
    ) -> Receipt:
        """The body is the lines as they are, whatever its type is said to be."""
        lines = tuple(LineSplitter().split(body, is_last=True))
        return sources.observe(Batch(source=source, lines=lines, history=history, numbers=numbers))

    @router.get("/sources")
    def list_sources() -> list[FeedReport]:
        return sources.all()

    @router.post("/sources/remove")
    def remove_source(source: Text) -> None:
        sources.remove(source)

    return router


def _plugin_routes(plugins: Plugins) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def list_plugins() -> list[PluginReport]:
        return plugins.all()

    @router.post("/load")
    def load_plugins() -> list[PluginReport]:
        return plugins.load()

    @router.post("/reload")
    def reload_plugins() -> list[PluginReport]:
        return plugins.reload()

    return router


def _client_routes(clients: Clients) -> APIRouter:
    router = APIRouter()

    @router.post("/remember")
    def remember_for_client(client: Text, text: Text) -> Memory:
        return clients.remember(client, text)

    @router.post("/recall")
    def recall_for_client(query: Text, k: Annotated[int, Body()]) -> list[Memory]:
        return clients.recall(query, k)

    @router.post("/why")
    def why_for_client(decision: Annotated[int | None, Body(embed=True)] = None) -> Decision:
        return clients.why(decision)

    @router.post("/news")
    def news_for_client(client: Text, since: Text = "") -> News:
        return clients.news(client, since)

    @router.post("/place")
    def place_for_client(client: Text, order: Order) -> GoalReport:
        return clients.place(client, order)

    @router.post("/goals")
    def goals_of_client(client: Text) -> list[GoalReport]:
        return clients.goals(client)

    @router.post("/cancel")
    def cancel_for_client(client: Text, goal: Annotated[int, Body()]) -> GoalReport:
        return clients.cancel(client, goal)

    return router
