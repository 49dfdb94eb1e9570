"""Decides whose each incoming message is, and hands the owner's to the loop or to its button."""

import time
from contextlib import suppress
from dataclasses import replace

from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.base.store import Migration
from orrin.base.text.display import printable, shorten
from orrin.conversation.wiring import ConversationFeature
from orrin.core.context import Core
from orrin.delivery.addresses import Address
from orrin.delivery.roster import Roster
from orrin.memory.wiring import MemoryFeature
from orrin.two_way.buttons import Buttons
from orrin.two_way.owed import OwedReplies
from orrin.values import origins, percepts
from orrin.values.channels import Incoming

MIGRATIONS = (
    Migration(
        "two_way.strangers",
        """CREATE TABLE reported_strangers (
            channel TEXT NOT NULL REFERENCES two_way_channels ON DELETE CASCADE,
            sender TEXT NOT NULL,
            time REAL NOT NULL,
            PRIMARY KEY (channel, sender)
        )""",
    ),
)

MOST_STRANGERS_A_DAY = 3
"""Of one channel. Further ones are not reported, or they could flood the user through Orrin."""

PAIRED = "This chat is paired. Notices will come here, and you can ask or tell me things."
ONLY_TEXT = "I read only short text that you type yourself."

_STRANGERS_KEPT_FOR = 400 * DAY
_OLDEST = 14 * DAY
_JUST_NOW = 2.0
"""Services give times in whole seconds, so a message that seems no older than this is new."""


class Reception:
    def __init__(self, core: Core, roster: Roster, buttons: Buttons, owed: OwedReplies) -> None:
        self._core = core
        self._roster = roster
        self._buttons = buttons
        self._owed = owed
        self._memory = core.feature(MemoryFeature)
        self._conversation = core.feature(ConversationFeature)

    def prepare(self, address: Address, incoming: Incoming) -> None:
        """The slow part of understanding a message is done outside the loop and the store."""
        if incoming.sender == address.owner and incoming.text:
            with self._core.faults.boundary("preparing for a message"), suppress(InputError):
                self._conversation.prepare_for(self._memory.accepted(incoming.text))

    def take(self, channel: str, address: Address, incoming: Incoming) -> None:
        """One commit holds what it does, the reply that it is owed, and the channel's new place."""
        core, place = self._core, f"a message on the channel {channel}"
        with core.store.transaction():
            self._roster.two_way.move(channel, incoming.cursor)
            with core.faults.boundary(place), core.store.transaction():
                sent = core.clock.time() - _age_of(incoming)
                if answer := self._answer(channel, address, incoming, sent):
                    self._owed.add(channel, sent, incoming.reference, answer)

    def expire(self, now: float) -> None:
        delete = "DELETE FROM reported_strangers WHERE time < ?"
        self._core.store.write(delete, now - _STRANGERS_KEPT_FOR)

    def _answer(
        self, channel: str, address: Address, incoming: Incoming, sent: float
    ) -> int | str | None:
        """A reply, the id of the message that the loop will reply to, or nothing for a stranger."""
        sender = shorten(printable(incoming.sender), 60)
        if self._pairs(channel, address, incoming, sent):
            return PAIRED
        if not (address.owner and incoming.sender == address.owner):
            self._report(channel, sender, f"Someone who is not paired ({sender}) wrote to")
            return None
        if incoming.code:
            said = self._buttons.press(channel, address.key, incoming.code, sent)
            if said is None:
                self._report(channel, "", "A button's code that Orrin never gave out came to")
            return said
        if not incoming.text.strip():
            return ONLY_TEXT
        try:
            text = self._memory.accepted(incoming.text)
        except InputError as error:
            return f"I can't take that: {error}."
        return self._core.inbox.post(percepts.message(text, sent, origins.of_channel(channel)))

    def _pairs(self, channel: str, address: Address, incoming: Incoming, sent: float) -> bool:
        """The owner is written before the commit. After a crash between, the code comes again."""
        roster = self._roster
        may_pair = (
            incoming.is_private and incoming.sender and address.owner in ("", incoming.sender)
        )
        if not (may_pair and roster.two_way.spend_pairing_code(channel, incoming.text, sent)):
            return False
        roster.addresses.set(channel, replace(address, owner=incoming.sender))
        roster.outbox.retry_now(channel)
        return True

    def _report(self, channel: str, sender: str, opening: str) -> None:
        """It quotes nothing of what was written."""
        core, now = self._core, self._core.clock.time()
        lately = "SELECT count(*) FROM reported_strangers WHERE channel = ? AND time > ?"
        if core.store.value(lately, channel, now - DAY) >= MOST_STRANGERS_A_DAY:
            return
        insert = "INSERT OR IGNORE INTO reported_strangers VALUES (?, ?, ?) RETURNING 1"
        if core.store.write(insert, channel, sender, now):
            text = f"{opening} the channel {channel}. That stranger gets nothing."
            core.inbox.post(percepts.trouble("channel", channel, text, now))


def _age_of(incoming: Incoming) -> float:
    """By the real clock, which is the service's, whichever one Orrin runs on."""
    age = time.time() - incoming.time if incoming.time else 0.0
    return min(age, _OLDEST) if age > _JUST_NOW else 0.0
