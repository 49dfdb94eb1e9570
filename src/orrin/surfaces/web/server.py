"""uvicorn, without its ten ticks a second. They were half of an idle Orrin's CPU time."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import uvicorn


class QuietServer(uvicorn.Server):
    """The ticks only look for an exit and refresh the Date header, so configure it to send none."""

    _wake: Callable[[], object] | None = None

    def stop(self) -> None:
        """May be called from any thread."""
        self.should_exit = True
        if self._wake:
            with suppress(RuntimeError):  # its event loop has already closed
                self._wake()

    async def main_loop(self) -> None:
        stopping, loop = asyncio.Event(), asyncio.get_running_loop()
        self._wake = lambda: loop.call_soon_threadsafe(stopping.set)
        if not self.should_exit:
            await stopping.wait()
