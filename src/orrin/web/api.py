"""The routes under /api. Each is one call on the facade."""

import os
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Body, Query
from fastapi.responses import StreamingResponse

from orrin.agent import Orrin
from orrin.errors import InputError
from orrin.values.decisions import Decision
from orrin.values.ids import LARGEST_ID
from orrin.values.memories import Memory
from orrin.values.reports import Notice, Reply, Status
from orrin.web.stream import Streams

Text = Annotated[str, Body(embed=True)]
After = Annotated[int, Query(ge=0, le=LARGEST_ID)]


def conversation_routes(agent: Orrin, streams: Streams) -> APIRouter:
    router = APIRouter()

    @router.post("/say")
    def say(text: Text) -> Reply:
        return agent.say(text)

    @router.post("/recall")
    def recall(query: Text, k: Annotated[int, Body()] = 10) -> list[Memory]:
        return agent.recall(query, k)

    @router.post("/matching")
    def matching(words: Text) -> list[Memory]:
        return agent.matching(words)

    @router.post("/forget")
    def forget(
        what: Annotated[str | list[int], Body()], words: Annotated[str, Body()] = ""
    ) -> list[Memory]:
        return agent.forget(what, words=words)

    @router.get("/notices")
    def notices(held: bool = False, after: After = 0) -> list[Notice]:
        return agent.notices(held=held, after=after)

    @router.put("/notices/{notice}/rating")
    def rate(notice: int, useful: Annotated[bool, Body(embed=True)]) -> Notice:
        return agent.rate(notice, useful=useful)

    @router.get("/why")
    def why(decision: int | None = None) -> Decision:
        return agent.why(decision)

    @router.get("/thoughts")
    def thoughts(after: After = 0) -> StreamingResponse:
        """Server-sent events: the latest thoughts, then each new one."""
        return streams.thoughts(after)

    @router.get("/cycles")
    def cycles() -> StreamingResponse:
        """Server-sent events: one at once, then one whenever the loop has cycled."""
        return streams.cycles()

    return router


def control_routes(
    agent: Orrin, stop: Callable[[], None], restart: Callable[[], None] | None
) -> APIRouter:
    router = APIRouter()

    @router.get("/status")
    def status() -> Status:
        return agent.status()

    @router.post("/watch")
    def watch(path: Text) -> str:
        return agent.watch(_full(path))

    @router.post("/unwatch")
    def unwatch(path: Text) -> str:
        return agent.unwatch(path)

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


def _full(typed: str) -> str:
    """A relative path would be taken from wherever the daemon happened to be started."""
    is_exact = os.path.lexists(os.path.expanduser(typed))
    path = typed if is_exact else typed.strip().strip("\"'")  # file managers copy it in quotes
    if not os.path.isabs(os.path.expanduser(path)):
        raise InputError("give the full path, such as ~/Documents/notes")
    return path
