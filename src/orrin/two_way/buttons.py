"""A notice's buttons, and what pressing one does.

A code names its act and its notice, and is signed with the channel's key. So none is stored
until it has been used, and a notice that is sent again has the same ones.
"""

import hmac
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from orrin.actions.operations import Actions
from orrin.actions.types import Run
from orrin.base.answering import answering
from orrin.base.clock import DAY, MINUTE
from orrin.base.errors import InputError, NotFoundError
from orrin.base.store import Migration
from orrin.base.text.display import duration
from orrin.core.context import Core
from orrin.dashboard.operations.activity import Feed
from orrin.delivery.two_way import TwoWayChannels
from orrin.incidents.operations import Incidents
from orrin.notices.wiring import NoticesFeature
from orrin.values.channels import Button
from orrin.values.reports import Notice

MIGRATIONS = (
    Migration(
        "two_way.presses",
        """CREATE TABLE button_presses (
            notice INTEGER NOT NULL REFERENCES notices ON DELETE CASCADE,
            channel TEXT NOT NULL REFERENCES two_way_channels ON DELETE CASCADE,
            act TEXT NOT NULL,
            PRIMARY KEY (notice, channel, act)
        )""",
    ),
)

WORKS_FOR = 7 * DAY
APPROVAL_HOLDS_FOR = 5 * MINUTE
"""From the press. One that waited longer for Orrin was given for a state that may have passed."""

_CODE = re.compile(r"([a-z]+)-([0-9]{1,18})-([0-9]{1,18})-[0-9a-f]{32}")


@dataclass(frozen=True, slots=True)
class _Press:
    channel: str
    notice: Notice
    subject: int
    time: float


@dataclass(frozen=True)
class _Act:
    label: str
    do: Callable[[_Press], str]
    """It returns what to say."""
    subject: Callable[[str, Notice], int | None] = lambda *_: 0
    """Given the channel too: the id of what it would act on, or None for no such button."""


class Buttons:
    def __init__(self, core: Core, channels: TwoWayChannels) -> None:
        self._core = core
        self._channels = channels
        self._notices = core.feature(NoticesFeature)
        self._incidents = Incidents(core)
        self._actions = Actions(core)
        self._acts = {
            "useless": _Act("Not useful", partial(self._rate, useful=False)),
            "approve": _Act("Approve", self._approve, self._offered_run),
            "ack": _Act("Acknowledge", self._acknowledge, self._open_incident),
            "snooze": _Act("Snooze", self._snooze),
            "useful": _Act("Useful", partial(self._rate, useful=True)),
        }
        """The most wanted first, since ntfy shows three."""

    def of(self, channel: str, key: str, notice: Notice) -> tuple[Button, ...]:
        return tuple(
            Button(act.label, _code(key, name, notice, subject))
            for name, act in self._acts.items()
            if (subject := act.subject(channel, notice)) is not None
        )

    def offer_in(self, channel: str, notice: Notice) -> Run | None:
        """The remedy that a notice offers, if it still stands and this channel may approve it."""
        if not (notice.incident and self._channels.approves_remedies(channel)):
            return None
        offer = self._actions.offer_for(notice.incident)
        return offer if offer and offer.time <= notice.time else None

    def press(self, channel: str, key: str, code: str, sent: float) -> str | None:
        """Returns what to say, or None if that channel was never given the code."""
        if not (found := self._read(key, code)):
            return None
        name, notice, subject = found
        if sent - notice.time.timestamp() > WORKS_FOR:
            return f"The buttons of notice {notice.id} have expired."
        use = "INSERT OR IGNORE INTO button_presses VALUES (?, ?, ?) RETURNING 1"
        try:
            with self._core.store.transaction():  # a press that is refused does not use it up
                if not self._core.store.write(use, notice.id, channel, name):
                    return "That button has been used already."
                return self._acts[name].do(_Press(channel, notice, subject, sent))
        except (InputError, NotFoundError) as error:
            return f"I can't do that: {error}."

    def _read(self, key: str, code: str) -> tuple[str, Notice, int] | None:
        if (found := _CODE.fullmatch(code)) and found[1] in self._acts:
            with suppress(NotFoundError):
                notice, subject = self._core.notices.get(int(found[2])), int(found[3])
                if hmac.compare_digest(code, _code(key, found[1], notice, subject)):
                    return found[1], notice, subject
        return None

    def _rate(self, press: _Press, *, useful: bool) -> str:
        self._notices.rate(press.notice.id, useful=useful)
        return f"Notice {press.notice.id} is rated {'useful' if useful else 'not useful'}."

    def _snooze(self, press: _Press) -> str:
        with answering(press.time, from_channel=True):
            goal = Feed(self._core).snooze(press.notice.id, "in 1 hour")
        return f"Notice {press.notice.id} comes back at {goal.next:%H:%M}."

    def _open_incident(self, _channel: str, notice: Notice) -> int | None:
        with suppress(NotFoundError):
            if notice.incident:
                incident = self._incidents.get(notice.incident)
                return None if incident.closed or incident.acknowledged else incident.id
        return None

    def _acknowledge(self, press: _Press) -> str:
        if self._incidents.get(press.subject).closed:
            return f"Incident {press.subject} is over already."
        self._incidents.acknowledge(press.subject)
        return f"Incident {press.subject} is acknowledged. I'll tell you only when it is over."

    def _offered_run(self, channel: str, notice: Notice) -> int | None:
        return offer.id if (offer := self.offer_in(channel, notice)) else None

    def _approve(self, press: _Press) -> str:
        if not self._channels.approves_remedies(press.channel):
            raise InputError("this channel may no longer approve remedies")
        if (age := self._core.clock.time() - press.time) > APPROVAL_HOLDS_FOR:
            raise InputError(f"that approval is {duration(age)} old, so I ran nothing")
        return f"I am running {self._actions.approve_run(press.subject).action}."


def _code(key: str, act: str, notice: Notice, subject: int) -> str:
    """The time is signed too, since after a restore another notice may get the same id."""
    named = f"{act}-{notice.id}-{subject}"
    signed = f"{named} {notice.time.timestamp()}"
    return f"{named}-{hmac.digest(key.encode(), signed.encode(), 'sha256')[:16].hex()}"
