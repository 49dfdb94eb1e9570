"""The thread that holds one channel's connection. It stores nothing but its faults."""

import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from threading import Event, Thread

from orrin.base.errors import StoreError
from orrin.base.worker import Wake
from orrin.core.faults import Faults
from orrin.delivery.errors import DeliveryError, RateLimitError
from orrin.delivery.services import Service
from orrin.values.channels import Incoming

FIRST_RETRY, LONGEST_RETRY = 1.0, 30.0
_STEADY = 10.0
"""Seconds. Only a connection that has worked for so long starts the back-off afresh."""


class Listener(Thread):
    """It offers one message at a time, and asks the service for no more until that is stored."""

    def __init__(
        self, service: Callable[[], Service], cursor: str, wake: Wake, faults: Faults
    ) -> None:
        super().__init__(name="listener", daemon=True)
        self.offered: Incoming | None = None
        self.trouble = ""
        self._service = service
        self._connected: Service | None = None
        self._cursor = cursor
        self._wake = wake
        self._faults = faults
        self._last_heard = -inf
        self._is_taken = Event()
        self._is_over = Event()

    def taken(self) -> None:
        self.offered = None
        self._is_taken.set()

    def end(self) -> None:
        """What a read that is under way brings is left with the service."""
        self._is_over.set()
        self._is_taken.set()
        if self._connected:
            self._connected.hang_up()

    def run(self) -> None:
        pause = FIRST_RETRY / 2
        while not self._is_over.is_set():
            began, asked = time.monotonic(), 0.0
            with suppress(StoreError), self._faults.boundary("channel listener"):
                asked = self._listen_until_trouble()
            was_steady = self._last_heard - began > _STEADY
            pause = FIRST_RETRY if was_steady else min(2 * pause, LONGEST_RETRY)
            self._is_over.wait(max(pause, asked))

    def _listen_until_trouble(self) -> float:
        """Returns the seconds that the service has asked to be left alone."""
        try:
            self._listen()
        except DeliveryError as error:
            self._note(str(error))
            return error.seconds if isinstance(error, RateLimitError) else 0.0
        except Exception as error:  # noqa: BLE001 - it goes on to the boundary
            self._note(trouble := f"listening failed unexpectedly ({type(error).__name__})")
            raise RuntimeError(trouble) from None  # its own words may quote the channel's URL
        return 0.0

    def _listen(self) -> None:
        self._connected = self._service()
        for incoming in self._connected.listen(self._cursor):
            self._note("")
            self._last_heard = time.monotonic()
            self._is_taken.clear()
            if incoming and not self._is_over.is_set():
                self.offered = incoming
                self._wake()
                self._is_taken.wait()
                self._cursor = incoming.cursor
            if self._is_over.is_set():
                return

    def _note(self, trouble: str) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._wake()
