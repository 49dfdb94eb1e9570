"""Sends to any channel, and holds a two-way one to its service's limits."""

import json
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, islice
from threading import Lock

from orrin.base.errors import InputError
from orrin.delivery import channels
from orrin.delivery.addresses import Address
from orrin.delivery.channels import CUT, MOST_PARTS
from orrin.delivery.errors import DeliveryError, RateLimitError
from orrin.delivery.services import Service
from orrin.values.channels import Outgoing, Priority

MAY_BE_A_REPEAT = "(Orrin was interrupted while sending this, so you may have it already.)"

_NTFY = re.compile(r"(?i)ntfy$|(?:ntfys?|https?)://")
_TELEGRAM = re.compile(r"(?i)(?:tgram|telegram)://|\d+:")


class Link:
    """Notices and replies take turns on it."""

    def __init__(self, service: Service, owner: str) -> None:
        self.service = service
        self._owner = owner
        self._lock = Lock()
        self._free_at = self._limited_until = 0.0
        """In real time, which is the service's."""
        self._unfinished: dict[str, list[str]] = {}
        """By key, the references of the parts that have gone."""

    def send(self, outgoing: Outgoing) -> str:
        """The first part has the buttons and the sound."""
        if outgoing.may_be_a_repeat and not self.service.finds_repeats:
            outgoing = replace(outgoing, text=f"{outgoing.text}\n{MAY_BE_A_REPEAT}")
        first, *rest = split(outgoing.text, self.service.room)
        whole = replace(outgoing, text=first, to=self._owner)
        later = replace(whole, buttons=(), follows="", priority=Priority.LOW)
        parts = [
            whole,
            *(replace(later, text=t, key=f"{whole.key}-{n}") for n, t in enumerate(rest, 2)),
        ]
        sent = self._unfinished.pop(whole.key, [])
        try:
            sent.extend(map(self._send, parts[len(sent) :]))
        except DeliveryError:
            self._unfinished |= {whole.key: sent} if sent else {}
            raise
        return sent[0]

    def _send(self, part: Outgoing) -> str:
        with self._lock:
            if (left := self._limited_until - time.monotonic()) > 0:
                raise RateLimitError(left)
            time.sleep(max(self._free_at - time.monotonic(), 0))
            try:
                return self.service.send(part)
            except RateLimitError as limit:
                self._limited_until = time.monotonic() + limit.seconds
                raise
            finally:
                self._free_at = time.monotonic() + self.service.spacing


class Links:
    def __init__(self) -> None:
        self.plugin_service: Callable[[str], Service | None] = lambda _: None
        self.load_plugins: Callable[[], object] = lambda: None
        """The plug-ins set both."""
        self._links: dict[Address, Link] = {}

    def prepare(self, url: str) -> None:
        """For a command, which may come before the plug-ins are loaded."""
        if not (_NTFY.match(url) or _TELEGRAM.match(url)):
            self.load_plugins()

    def service(self, url: str) -> Service:
        if _NTFY.match(url):
            from orrin.delivery.services.ntfy import Ntfy

            return Ntfy(url)
        if _TELEGRAM.match(url):
            from orrin.delivery.services.telegram import Telegram

            return Telegram(url)
        if service := self.plugin_service(url):
            return service
        raise InputError("a two-way channel is ntfy://, tgram://, or that of an active plug-in")

    def service_of(self, address: Address) -> Service:
        return self._link(address).service

    def _link(self, address: Address) -> Link:
        if address not in self._links:
            try:
                self._links.setdefault(address, Link(self.service(address.url), address.owner))
            except InputError:
                raise DeliveryError("its plug-in is not active") from None
        return self._links[address]

    def drop(self, address: Address) -> None:
        self._links.pop(address, None)

    def send(self, address: Address | None, outgoing: Outgoing) -> str:
        """No address means the desktop. Returns the service's reference, if it gives one."""
        if address and address.is_unpaired:
            raise DeliveryError("it is not paired yet")
        if address and address.is_two_way:
            return self._link(address).send(outgoing)
        text = f"{outgoing.text}\n{MAY_BE_A_REPEAT}" if outgoing.may_be_a_repeat else outgoing.text
        if address:
            channels.send_to_url(address.url, text)
        else:
            channels.send_to_desktop(text)
        return ""

    def tell(self, address: Address | None, text: str) -> None:
        """Send what is no notice, and will not be tried again."""
        self.send(address, Outgoing(text, key=f"once-{time.time_ns()}"))


def split(text: str, room: int) -> list[str]:
    """At a space where one is near. Past `MOST_PARTS` the rest is left out.

    >>> split("één twee drie", 10)
    ['één twee', 'drie']
    """
    parts = list(islice(_parts(text.strip(), room), MOST_PARTS + 1))
    if parts[MOST_PARTS:]:
        parts[MOST_PARTS - 1 :] = [next(_parts(parts[MOST_PARTS - 1], room - _size(CUT))) + CUT]
    return parts or ["…"]


def _parts(text: str, room: int) -> Iterator[str]:
    while text:
        end = sum(size <= room for size in accumulate(map(_size, text[:room])))
        if end < len(text):
            space = max(text.rfind(each, end // 2, end + 1) for each in " \n")
            end = space if space > 0 else end
        yield text[:end].rstrip()
        text = text[end:].lstrip()


def _size(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False).encode()) - 2
