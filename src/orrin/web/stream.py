"""The thought stream, as server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Callable

from starlette.concurrency import run_in_threadpool

from orrin.agent import Orrin
from orrin.values import codec


class ThoughtStream:
    """Each reader keeps its own place in the store, so nothing queues up for a slow one."""

    def __init__(self, agent: Orrin) -> None:
        self._agent = agent
        self._closed = False
        self._readers: set[Callable[[], None]] = set()

    async def events(self, after: int) -> AsyncIterator[str]:
        cycled, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            if not (cycled.is_set() or loop.is_closed()):
                loop.call_soon_threadsafe(cycled.set)

        self._readers.add(wake)
        try:
            with self._agent.listening(wake):
                yield ": connected\n\n"
                while not self._closed:
                    for thought in await run_in_threadpool(self._agent.thoughts, after=after):
                        after = thought.decision
                        yield f"id: {after}\ndata: {codec.dump(thought)}\n\n"
                    await cycled.wait()
                    cycled.clear()
        finally:
            self._readers.discard(wake)

    def close(self) -> None:
        self._closed = True
        for wake in self._readers.copy():
            wake()
