"""`agent.channels`"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.delivery.types import Delivery
from orrin.values.reports import Notice

if TYPE_CHECKING:
    from orrin.delivery.wiring import DeliveryFeature

USUAL_PING = 60.0


@dataclass(frozen=True)
class Mailbox:
    """A channel that its owner empties, instead of the sender."""

    waiting: Callable[[], list[Notice]]
    delivered: Callable[[Sequence[Notice]], None]


class Channels(Operations):
    """Each call returns how delivery stands afterwards."""

    _delivery: "FeatureRef[DeliveryFeature]" = FeatureRef("delivery")

    @operation("GET channels")
    def report(self) -> Delivery:
        delivery = self._delivery
        quiet_hours = str(delivery.outbox.quiet_hours() or "")
        return Delivery(delivery.roster.all(), quiet_hours, delivery.pinger.report())

    @operation("POST channels")
    def add(self, url: str, name: str = "", *, two_way: bool = False) -> Delivery:
        """`url` is a webhook's, Apprise's, or `desktop`. One that is there is not added again."""
        note = self._delivery.roster.add(_pasted(url), name, two_way=two_way)
        return replace(self.report(), note=note)

    @operation("POST channels/remove")
    def remove(self, name: str) -> Delivery:
        self._delivery.roster.remove(name)
        return self.report()

    @operation("POST channels/test")
    def test(self, name: str) -> Delivery:
        """Send it a message now. It raises if that fails."""
        self._delivery.roster.test(name)
        return self.report()

    @operation("PUT channels/remedies")
    def allow_remedies(self, name: str, *, allowed: bool = True) -> Delivery:
        """Whether a two-way channel may approve a remedy that Orrin offers."""
        self._delivery.roster.allow_remedies(name, allowed=allowed)
        return self.report()

    @operation("PUT channels/ping")
    def ping(self, url: str, every: float = USUAL_PING) -> Delivery:
        """Request `url` every so many seconds, for as long as the loop is cycling."""
        self._delivery.pinger.set(_pasted(url), every)
        return self.report()

    @operation("DELETE channels/ping")
    def stop_ping(self) -> Delivery:
        self._delivery.pinger.stop()
        return self.report()

    @operation("PUT channels/quiet-hours")
    def set_quiet_hours(self, span: str) -> Delivery:
        """Such as `22:00-07:00`, or `off`."""
        self._delivery.outbox.set_quiet_hours(span)
        return self.report()

    def offer_desktop(self) -> None:
        """Use desktop notifications where there are any, unless the user has removed them."""
        self._delivery.offer_desktop()

    def terminal(self) -> Mailbox:
        """The notices that no terminal has shown yet."""
        from orrin.delivery.outbox import TERMINAL  # only the daemon needs it

        outbox = self._delivery.outbox
        return Mailbox(partial(outbox.waiting, TERMINAL), partial(outbox.delivered, TERMINAL))


def _pasted(url: str) -> str:
    """Less what a file or a copy puts around it."""
    return url.strip("\ufeff \t\r\n\xa0\"'<>")
