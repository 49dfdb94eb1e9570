"""A plug-in's channel, as a service that a two-way channel can use."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from orrin.delivery.errors import DeliveryError
from orrin.delivery.services import Opened, Service
from orrin.plugin_host._messages import Method
from orrin.plugin_host.plugin import Plugin, tidy
from orrin.plugin_host.process import CallError
from orrin.values.channels import Incoming, Outgoing

T = TypeVar("T")

ASK_EVERY = 1.0
"""Seconds, at the least, after a `receive` that brought nothing."""


def offering(plugins: Sequence[Plugin], scheme: str) -> Plugin | None:
    return next((p for p in plugins if p.is_active and scheme in p.manifest.channels), None)


class PluginService(Service):
    """Orrin does the pairing, so a plug-in cannot get that wrong."""

    spacing = 1.0

    def __init__(self, plugins: Callable[[], Sequence[Plugin]], scheme: str, url: str) -> None:
        """`plugins` is asked at each call, since they may have been loaded again."""
        self._plugins, self._url = plugins, url
        self.name, self.destination = scheme, url
        self.host = tidy(self._plugin().manifest.channels[scheme], 100)

    def open(self) -> Opened:
        return Opened(url=self._url, note="Send {code} to Orrin there, to pair it.")

    def send(self, outgoing: Outgoing) -> str:
        return self._call(str, "send", outgoing)

    def listen(self, cursor: str) -> Iterator[Incoming | None]:
        while True:
            began = time.monotonic()
            found = self._call(list[Incoming], "receive", cursor)
            yield None
            yield from found
            if found:
                cursor = found[-1].cursor
            else:
                time.sleep(max(began + ASK_EVERY - time.monotonic(), 0))

    def _plugin(self) -> Plugin:
        if not (plugin := offering(self._plugins(), self.name)):
            raise DeliveryError("its plug-in is not active")
        return plugin

    def _call(self, shape: type[T], method: Method, argument: object) -> T:
        try:
            return self._plugin().ask(shape, method, self.name, (self._url, argument))
        except (
            CallError
        ) as error:  # its words may quote any part of the URL, so only its kind is told
            raise DeliveryError(f"its plug-in failed with {tidy(error.kind, 60)}") from None
