"""Telling the user that the store has failed, which a notice cannot do, since it is stored."""

import logging
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from orrin.base.clock import Clock
from orrin.base.errors import DiskFullError, InputError, StoreError
from orrin.base.home import Home
from orrin.base.text.display import duration
from orrin.base.worker import UNTIL_WOKEN, Wake, Worker
from orrin.delivery.addresses import Address, Addresses
from orrin.delivery.errors import DeliveryError
from orrin.delivery.links import Links

LOOK_EVERY = 2.0
ROOM_ENOUGH = 1 << 20
_SENT_WITHIN = 20.0

_log = logging.getLogger("orrin")


def sound_alarm(home: Home, text: str) -> None:
    """Once, on the desktop and every channel, whatever the hour."""

    def send(address: Address | None) -> None:
        with suppress(DeliveryError, InputError):
            Links().tell(address, text)

    addresses = [None, *Addresses(home.channels).all().values()]
    senders = [Thread(target=send, args=(a,), name="alarm", daemon=True) for a in addresses]
    deadline = time.monotonic() + _SENT_WITHIN
    for sender in senders:
        sender.start()
    for sender in senders:
        sender.join(max(deadline - time.monotonic(), 0))


class DiskWatch(Worker):
    """One alarm when the disk fills, and one notice when there is room again."""

    def __init__(self, home: Home, clock: Clock, tell: Callable[[str], None], wake: Wake) -> None:
        self._home = home
        self._clock = clock
        self._tell = tell
        self._wake = wake
        self._full_since: float | None = None
        self._last_failure = 0.0
        self._is_announced = False

    def hear(self, failure: StoreError) -> None:
        if isinstance(failure, DiskFullError):
            self._last_failure = self._clock.monotonic()
            if self._full_since is None:
                self._full_since = self._clock.time()
                self._wake()

    def step(self) -> float:
        if self._full_since is None:
            return UNTIL_WOKEN
        disk = f"The disk that holds {self._home.path}"
        if not self._is_announced:
            self._is_announced = True
            _log.error(text := f"{disk} is full. Orrin stores nothing until there is room.")
            sound_alarm(self._home, text)
        elif self._seems_over():
            span = duration(self._clock.time() - self._full_since)
            with suppress(DiskFullError):
                self._tell(f"{disk} was full for {span}. Orrin is catching up.")
                self._full_since, self._is_announced = None, False
        return LOOK_EVERY

    def _seems_over(self) -> bool:
        """Under a quota there is free space all along, so the failures must have stopped too."""
        is_calm = self._clock.monotonic() - self._last_failure > 2 * LOOK_EVERY
        return is_calm and shutil.disk_usage(self._home.path).free >= ROOM_ENOUGH
