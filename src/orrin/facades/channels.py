"""`agent.channels`"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from orrin.effects.channels import DESKTOP, desktop_command
from orrin.effects.outbox import TERMINAL, Outbox
from orrin.values.goals import Delivery
from orrin.values.reports import Notice


@dataclass(frozen=True)
class Tray:
    """A channel that its owner empties, instead of the courier."""

    waiting: Callable[[], list[Notice]]
    delivered: Callable[[Sequence[Notice]], None]


class Channels:
    """Each call returns how delivery stands afterwards."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox

    def report(self) -> Delivery:
        return self._outbox.report()

    def add(self, url: str, name: str = "") -> Delivery:
        """`url` is an Apprise URL, or `desktop`."""
        self._outbox.add(url.strip(), name)
        return self.report()

    def remove(self, name: str) -> Delivery:
        self._outbox.remove(name)
        return self.report()

    def set_quiet_hours(self, span: str) -> Delivery:
        """Such as `22:00-07:00`, or `off`."""
        self._outbox.set_quiet_hours(span)
        return self.report()

    def offer_desktop(self) -> None:
        """Use desktop notifications where there are any, unless the user has removed them."""
        if desktop_command(""):
            self._outbox.offer(DESKTOP)

    def terminal(self) -> Tray:
        """The notices that no terminal has shown yet."""
        outbox = self._outbox
        return Tray(partial(outbox.waiting, TERMINAL), partial(outbox.delivered, TERMINAL))
