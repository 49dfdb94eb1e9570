"""The outbox and its courier."""

from contextlib import suppress

from orrin.effects import outbox
from orrin.effects.channels import ChannelUrls
from orrin.effects.courier import Courier
from orrin.errors import NotFoundError
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.values.reports import Notice

_BREAKS_QUIET = ("goal.reminder", "host.floor")
"""The user chose a reminder's time, and a machine that is running out cannot wait."""


class DeliveryPart(Part):
    migrations = outbox.MIGRATIONS

    def __init__(self, core: Core) -> None:
        self._core = core
        urls = ChannelUrls(core.home.channels)
        self.outbox = outbox.Outbox(core.store, core.notices, urls, core.waker("courier"))
        core.on_activity(core.waker("courier"))

    def workers(self) -> Builders:
        return {"courier": lambda: Courier(self.outbox, self._core.clock, self._is_urgent)}

    def _is_urgent(self, notice: Notice) -> bool:
        with suppress(NotFoundError):
            winner = self._core.decisions.get(notice.decision).winner
            return winner is not None and winner.kind in _BREAKS_QUIET
        return False
