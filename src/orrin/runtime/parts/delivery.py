"""The outbox and its courier."""

from orrin.effects import outbox
from orrin.effects.channels import ChannelUrls
from orrin.effects.courier import Courier
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.values.reports import Notice


class DeliveryPart(Part):
    migrations = outbox.MIGRATIONS

    def __init__(self, core: Core) -> None:
        self._core = core
        urls = ChannelUrls(core.home.channels)
        self.outbox = outbox.Outbox(core.store, core.notices, urls, core.waker("courier"))
        core.on_activity(core.waker("courier"))

    def workers(self) -> Builders:
        core = self._core
        return {
            "courier": lambda: Courier(
                core.store, self.outbox, core.clock, core.inbox.post, self._kind_of
            )
        }

    def _kind_of(self, notice: Notice) -> str:
        decision = self._core.decisions.find(notice.decision)
        return decision.winner.kind if decision and decision.winner else ""
