"""The routes under /api that are no feature's operation: streams, raw text, and the daemon."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse

from orrin.agent import Orrin
from orrin.base.errors import InputError
from orrin.base.ids import LARGEST_ID
from orrin.base.text.lines import LineSplitter
from orrin.surfaces.web.stream import Streams
from orrin.values.feeds import Batch, Receipt


async def _body(request: Request) -> bytes:
    return await request.body()


def own_routes(
    agent: Orrin, streams: Streams, stop: Callable[[], None], restart: Callable[[], None] | None
) -> APIRouter:
    router = APIRouter()

    @router.get("/thoughts")
    def thoughts(after: Annotated[int, Query(ge=0, le=LARGEST_ID)] = 0) -> StreamingResponse:
        """Server-sent events: the latest thoughts, then each new one."""
        return streams.thoughts(after)

    @router.get("/cycles")
    def cycles() -> StreamingResponse:
        """Server-sent events: one at once, then one whenever the loop has cycled."""
        return streams.cycles()

    @router.post("/observe/{source}")
    def observe_text(
        source: str,
        body: Annotated[bytes, Depends(_body)],
        history: bool = False,
        numbers: bool = True,
    ) -> Receipt:
        """The body is the lines as they are, whatever its type is said to be."""
        lines = tuple(LineSplitter().split(body, is_last=True))
        batch = Batch(source=source, lines=lines, history=history, numbers=numbers)
        return agent.connections.sources.observe(batch)

    @router.post("/stop")
    def stop_daemon() -> None:
        stop()

    @router.post("/restart")
    def restart_daemon() -> None:
        """Start afresh on the same port, with the settings as they are now saved."""
        if restart is None:
            raise InputError("this Orrin cannot restart itself")
        agent.preferences.all()  # a file that the next start would refuse is refused now
        restart()

    return router
