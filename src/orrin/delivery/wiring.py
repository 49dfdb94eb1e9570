"""The outbox and its sender, and the ping."""

from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.delivery import outbox, two_way
from orrin.delivery.addresses import Addresses
from orrin.delivery.channels import DESKTOP, desktop_command
from orrin.delivery.links import Links
from orrin.delivery.ping import Pinger
from orrin.delivery.roster import Roster
from orrin.delivery.sender import Presenter, Sender
from orrin.values.reports import Notice


class DeliveryFeature(Feature):
    migrations = (*outbox.MIGRATIONS, *two_way.MIGRATIONS)
    presenter: Presenter
    """The feature that listens to two-way channels sets it."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.outbox = outbox.Outbox(core.store, core.notices, core.waker("sender"))
        self.roster = Roster(
            store=core.store,
            clock=core.clock,
            outbox=self.outbox,
            addresses=Addresses(core.home.channels),
            two_way=two_way.TwoWayChannels(core.store),
            links=Links(),
            wake_listeners=core.waker("two-way"),
        )
        self.pinger = Pinger(core, core.home.path / "ping.json")
        core.on_activity(core.waker("sender"))

    def workers(self) -> Builders:
        post = self._core.inbox.post
        return {
            "sender": lambda: Sender(self.roster, self.presenter, post, self._kind_of),
            "ping": lambda: self.pinger,
        }

    def offer_desktop(self) -> None:
        if desktop_command(""):
            self.outbox.offer(DESKTOP)

    def outages(self) -> list[str]:
        """A line for each channel that is down, and for a ping that fails."""
        down = [f"channel {c.name}: {c.trouble}" for c in self.roster.all() if c.is_retrying]
        ping = self.pinger.report()
        return [*down, f"ping: {ping.trouble}"] if ping and ping.trouble else down

    def _kind_of(self, notice: Notice) -> str:
        decision = self._core.decisions.find(notice.decision)
        return decision.winner.kind if decision and decision.winner else ""
