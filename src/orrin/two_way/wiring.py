"""Joins the two-way channels to the loop, and to what their buttons do."""

from collections.abc import Iterable

from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.delivery.wiring import DeliveryFeature
from orrin.two_way import buttons, owed, reception
from orrin.two_way.exchange import Exchange
from orrin.two_way.permissions import Permissions
from orrin.two_way.presenting import NoticePresenter
from orrin.two_way.privacy import Privacy


class TwoWayFeature(Feature):
    migrations = (*buttons.MIGRATIONS, *owed.MIGRATIONS, *reception.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        delivery = core.feature(DeliveryFeature)
        roster = delivery.roster
        acts = buttons.Buttons(core, roster.two_way)
        self.privacy = Privacy(core)
        self._owed = owed.OwedReplies(core.store)
        self._reception = reception.Reception(core, roster, acts, self._owed)
        self._exchange = Exchange(core, roster, self._reception, self._owed, self.privacy)
        delivery.presenter = NoticePresenter(core, roster.two_way, acts, self.privacy)
        roster.two_way_trouble = self._exchange.trouble
        core.registry.admit = Permissions(core.replies, self.privacy.screen).admit
        core.on_activity(core.waker("two-way"))

    def workers(self) -> Builders:
        """The same one after a fault, since its listeners hold what is not stored yet."""
        return {"two-way": lambda: self._exchange}

    def expiring(self) -> Iterable[Expiring]:
        return self._owed, self._reception
