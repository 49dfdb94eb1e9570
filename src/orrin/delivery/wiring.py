"""The outbox and its sender."""

from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.delivery import outbox
from orrin.delivery.channels import DESKTOP, ChannelUrls, desktop_command
from orrin.delivery.sender import Sender
from orrin.values.reports import Notice


class DeliveryFeature(Feature):
    migrations = outbox.MIGRATIONS

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        urls = ChannelUrls(core.home.channels)
        self.outbox = outbox.Outbox(core.store, core.notices, urls, core.waker("sender"))
        core.on_activity(core.waker("sender"))

    def workers(self) -> Builders:
        core = self._core
        return {
            "sender": lambda: Sender(
                core.store, self.outbox, core.clock, core.inbox.post, self._kind_of
            )
        }

    def offer_desktop(self) -> None:
        if desktop_command(""):
            self.outbox.offer(DESKTOP)

    def _kind_of(self, notice: Notice) -> str:
        decision = self._core.decisions.find(notice.decision)
        return decision.winner.kind if decision and decision.winner else ""
