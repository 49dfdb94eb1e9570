"""Adding, removing, trying and listing channels."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from orrin.base.clock import Clock
from orrin.base.errors import InputError, NotFoundError, OrrinError
from orrin.base.store import Store
from orrin.base.worker import Wake
from orrin.delivery import channels
from orrin.delivery.addresses import Address, Addresses
from orrin.delivery.channels import DESKTOP
from orrin.delivery.errors import DeliveryError
from orrin.delivery.links import Links
from orrin.delivery.outbox import TERMINAL, Outbox, Route
from orrin.delivery.two_way import TwoWayChannels
from orrin.delivery.types import Channel

MOST_CHANNELS = 20
LONGEST_URL = 8000
URL_IS_MISSING = "its URL is missing; remove it and add it again"

_BUILT_IN = (TERMINAL, DESKTOP)


@dataclass(kw_only=True)
class Roster:
    store: Store
    clock: Clock
    outbox: Outbox
    addresses: Addresses
    two_way: TwoWayChannels
    links: Links
    wake_listeners: Wake
    two_way_trouble: Callable[[str], str] = lambda _: ""
    """Why a channel is not heard, or takes no replies. The feature that listens sets it."""

    def add(self, url: str, name: str, *, two_way: bool) -> str:
        """It gets the notices raised from now on. Returns what to tell the user."""
        if not url or len(url) > LONGEST_URL or not url.isprintable():
            raise InputError(f"give one URL, of up to {LONGEST_URL:,} characters")
        if two_way:
            return self._add_two_way(url, name)
        if url == DESKTOP:
            if DESKTOP not in self._names():
                self.outbox.open(DESKTOP)
            return ""
        address = channels.address_of(url)
        with self.store.transaction():
            known, old = self._leading_to(address.destination)
            if not (old and old.is_two_way):
                self._keep(known or self._free_name(name, address.service), address)
        return f"The channel {known} leads there already." if known else ""

    def remove(self, name: str) -> None:
        with self.store.transaction():
            address = self.addresses.get(name)
            self.outbox.close(name)
            self.two_way.remove(name)
            self.addresses.set(name, None)
        self.wake_listeners()
        self._release(address)

    def test(self, name: str) -> None:
        if name not in self._names():
            raise NotFoundError(f"there is no channel called {name}")
        if not (address := self.addresses.get(name)) and name != DESKTOP:
            raise OrrinError(URL_IS_MISSING)
        if address and address.is_two_way:
            self.links.prepare(address.url)
        try:
            self.links.tell(address, "This is a test from `orrin channels test` or `orrin doctor`.")
        except DeliveryError as error:
            raise OrrinError(str(error)) from None
        self.outbox.retry_now(name)

    def allow_remedies(self, name: str, *, allowed: bool) -> None:
        if name not in self.two_way.names():
            raise NotFoundError(f"there is no two-way channel called {name}")
        self.two_way.allow_remedies(name, allowed=allowed)

    def all(self) -> list[Channel]:
        addresses, routes = self.addresses.all(), self.outbox.routes()
        found = (self._channel(route, addresses.get(route.name)) for route in routes)
        return sorted(found, key=lambda channel: channel.name)

    def _channel(self, route: Route, address: Address | None) -> Channel:
        unheard = self.two_way_trouble(route.name)
        return Channel(
            route.name,
            len(self.outbox.waiting(route.name)),
            route.trouble if route.failures else unheard or route.trouble,
            is_retrying=bool(route.failures or unheard),
            host=channels.described(address).host if address else "",
            is_two_way=bool(address and address.is_two_way),
            is_unpaired=bool(address and address.is_unpaired),
            approves_remedies=self.two_way.approves_remedies(route.name),
        )

    def _add_two_way(self, url: str, name: str) -> str:
        """Adding one again renews its URL, and its pairing code if it has no owner yet."""
        self.links.prepare(url)
        service = self.links.service(url)
        if not self._leading_to(service.destination)[0]:
            self._free_name(name, service.name)  # before anything is set up on the server
        try:
            opened = service.open()
        except DeliveryError as error:
            raise InputError(f"cannot use {service.host}: {error}") from None
        with self.store.transaction():
            known, old = self._leading_to(service.destination)
            name = known or self._free_name(name, service.name)
            address = Address(
                *(opened.url, service.name, service.host, service.destination),
                key=(old and old.key) or secrets.token_hex(32),
                owner=opened.owner or (old.owner if old else ""),
            )
            self._keep(name, address)
            self.two_way.add(name, opened.cursor)
            note = opened.note if opened.owner else ""
            if address.is_unpaired:
                code = self.two_way.new_pairing_code(name, self.clock.time())
                note = f"{opened.note.replace('{code}', code)} The code works once, within an hour."
        self.wake_listeners()
        if old != address:
            self._release(old)
        if known:
            state = "leads there already" if old and old.is_two_way else "is two-way from now on"
            return f"The channel {known} {state}. {note}".strip()
        return note

    def _keep(self, name: str, address: Address) -> None:
        self.addresses.set(name, address)
        if name in self._names():
            self.outbox.retry_now(name)
        else:
            self.outbox.open(name)

    def _release(self, address: Address | None) -> None:
        if address and address.is_two_way:
            with suppress(DeliveryError):  # a channel is often removed because it is down
                self.links.service_of(address).release()
            self.links.drop(address)

    def _leading_to(self, destination: str) -> tuple[str, Address | None]:
        names = self._names()
        for name, address in self.addresses.all().items():
            if name in names and channels.described(address).destination == destination:
                return name, address
        return "", None

    def _free_name(self, name: str, service: str) -> str:
        taken = {*_BUILT_IN, *self._names()}
        if name and (name in taken or not re.fullmatch(r"[\w-]{1,40}", name)):
            raise InputError("give a name that is not in use, of letters, digits and dashes")
        if len(taken) >= MOST_CHANNELS + len(_BUILT_IN):
            raise InputError(f"there are already {MOST_CHANNELS} channels")
        numbered = (f"{service}-{n}" for n in range(2, MOST_CHANNELS + 3))
        return name or next(each for each in (service, *numbered) if each not in taken)

    def _names(self) -> list[str]:
        return [route.name for route in self.outbox.routes()]
