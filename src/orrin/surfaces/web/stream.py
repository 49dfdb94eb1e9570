"""Thoughts and cycles, as server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

from fastapi import HTTPException
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from orrin.agent import Orrin
from orrin.base import codec

MOST_READERS = 32


class Streams:
    """A reader has one flag and its own place in the store, so nothing queues up for a slow one."""

    def __init__(self, agent: Orrin) -> None:
        self._agent = agent
        self._closed = False
        self._readers: set[Callable[[], None]] = set()

    def thoughts(self, after: int) -> StreamingResponse:
        async def news() -> str:
            nonlocal after
            found = await run_in_threadpool(self._agent.thoughts, after=after)
            after = found[-1].decision if found else after
            return "".join(f"id: {each.decision}\ndata: {codec.dump(each)}\n\n" for each in found)

        return self._respond(news)

    def cycles(self) -> StreamingResponse:
        async def news() -> str:
            return "data: cycled\n\n"

        return self._respond(news)

    def close(self) -> None:
        self._closed = True
        for wake in self._readers.copy():
            wake()

    def _respond(self, news: Callable[[], Awaitable[str]]) -> StreamingResponse:
        if len(self._readers) >= MOST_READERS:
            raise HTTPException(429, f"{MOST_READERS} event streams are open already")
        return StreamingResponse(self._events(news), media_type="text/event-stream")

    async def _events(self, news: Callable[[], Awaitable[str]]) -> AsyncIterator[str]:
        cycled, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            if not (cycled.is_set() or loop.is_closed()):
                loop.call_soon_threadsafe(cycled.set)

        self._readers.add(wake)
        try:
            with self._agent.listening(wake):
                yield ": connected\n\n"
                while not self._closed:
                    if events := await news():
                        yield events
                    await cycled.wait()
                    cycled.clear()
        finally:
            self._readers.discard(wake)
