"""Requests a URL while the loop is cycling, so that whoever waits for it notices Orrin's death."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.base.home import write_privately
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.context import Core
from orrin.delivery import web
from orrin.delivery.errors import DeliveryError
from orrin.delivery.types import Ping

_FOR_THE_LOOP = 0.5
_RETRY = 15.0


@dataclass(frozen=True, slots=True)
class _Target:
    url: str
    every: float


class Pinger(Worker):
    """Each ping needs a cycle that ended since the last. Its URL is kept as a channel's is."""

    def __init__(self, core: Core, file: Path) -> None:
        self._core = core
        self._file = file
        self._has_cycled = Event()
        self._trouble = ""
        core.telemetry.listen(self._has_cycled.set)

    def set(self, url: str, every: float) -> None:
        if not web.is_web(url) or len(url.split()) > 1:
            raise InputError("give one URL that begins with https:// or http://")
        if not 1 <= every <= DAY:
            raise InputError(f"the time between pings is from 1 to {DAY:,.0f} seconds")
        web.host_of(url)
        write_privately(self._file, codec.dump(_Target(url, every)))
        self._core.waker("ping")()

    def stop(self) -> None:
        self._file.unlink(missing_ok=True)
        self._trouble = ""

    def report(self) -> Ping | None:
        target = self._target()
        return Ping(web.host_of(target.url), target.every, self._trouble) if target else None

    def step(self) -> float:
        if self._core.is_one_shot or not (target := self._target()):
            return UNTIL_WOKEN
        if not self._has_cycled.is_set():
            self._core.waker("loop")()  # an idle loop may sleep for longer than the interval
            return _FOR_THE_LOOP
        self._has_cycled.clear()
        try:
            timeout = min(web.TIMEOUT, self._core.settings.stuck_after / 4)
            web.call("GET", target.url, follow_redirects=True, timeout=timeout)
        except DeliveryError as error:
            self._trouble = str(error)
            return min(target.every, _RETRY)
        self._trouble = ""
        return target.every

    def _target(self) -> _Target | None:
        with suppress(FileNotFoundError):
            return codec.load(_Target, self._file.read_bytes())
        return None
