"""`agent.channels`"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.delivery.types import Delivery
from orrin.values.reports import Notice

if TYPE_CHECKING:
    from orrin.delivery.wiring import DeliveryFeature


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
        return self._delivery.outbox.report()

    @operation("POST channels")
    def add(self, url: str, name: str = "") -> Delivery:
        """`url` is an Apprise URL, or `desktop`."""
        self._delivery.outbox.add(url.strip(), name)
        return self.report()

    @operation("POST channels/remove")
    def remove(self, name: str) -> Delivery:
        self._delivery.outbox.remove(name)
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
