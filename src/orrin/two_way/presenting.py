"""A notice as it goes to a two-way channel."""

from dataclasses import dataclass

from orrin.core.context import Core
from orrin.delivery.addresses import Address
from orrin.delivery.two_way import TwoWayChannels
from orrin.two_way.buttons import Buttons
from orrin.two_way.privacy import Privacy
from orrin.values.channels import Outgoing, Priority
from orrin.values.decisions import Decision
from orrin.values.reports import Notice
from orrin.values.workspace import GRAVE

SERIOUS = 0.75
"""The gravity of an error, or of requests that have become slow."""

_BY_KIND = {
    "incident.over": Priority.LOW,
    "goal.reminder": Priority.HIGH,
    "goal.mention": Priority.HIGH,
    "goal.limit": Priority.HIGH,
    "goal.": Priority.NORMAL,
    "llm.": Priority.NORMAL,
}
"""By how its kind begins. These are sure to be told, so their intensity is not their gravity."""


@dataclass(frozen=True)
class NoticePresenter:
    core: Core
    channels: TwoWayChannels
    buttons: Buttons
    privacy: Privacy

    def present(self, channel: str, address: Address, notice: Notice) -> Outgoing:
        opening = self.core.notices.first_told_of(notice.incident) if notice.incident else None
        text, offer = self.privacy.notice(notice), self.buttons.offer_in(channel, notice)
        if offer and offer.action not in text:  # nobody is to approve what they cannot see
            text += f"\nShall I run {offer.action}?"
        return Outgoing(
            text,
            key=f"notice-{notice.id}-{notice.time.timestamp():.0f}",
            buttons=self.buttons.of(channel, address.key, notice),
            priority=_priority(self.core.decisions.find(notice.decision)),
            follows=self.channels.reference(channel, opening) if opening else "",
        )


def _priority(decision: Decision | None) -> Priority:
    if not (decision and decision.percepts):
        return Priority.NORMAL
    gravest = max(decision.percepts, key=lambda percept: percept.intensity)
    for kind, priority in _BY_KIND.items():
        if gravest.kind.startswith(kind):
            return priority
    if gravest.intensity >= GRAVE:
        return Priority.URGENT
    return Priority.HIGH if gravest.intensity >= SERIOUS else Priority.NORMAL
