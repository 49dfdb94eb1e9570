"""The worker that stores what each two-way channel brings, and sends the replies."""

from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass
from functools import partial
from math import inf

from orrin.base.clock import MINUTE
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.context import Core
from orrin.delivery.addresses import Address
from orrin.delivery.background import FINISH_WITHIN, LOOK_UP_AFTER, Sending, in_background
from orrin.delivery.errors import DeliveryError, RateLimitError, RefusedError
from orrin.delivery.roster import Roster
from orrin.two_way.listener import Listener
from orrin.two_way.owed import Owed, OwedReplies
from orrin.two_way.privacy import Privacy
from orrin.two_way.reception import Reception
from orrin.values.channels import Outgoing, Priority

MOST_OWED = 50
"""While a channel is owed so many replies, further messages wait with its service."""

LATE_AFTER = 2 * MINUTE
LONGEST_RETRY = MINUTE


@dataclass(slots=True)
class _Line:
    """One channel's listener, and the reply that is on its way there."""

    address: Address
    listener: Listener
    sending: tuple[Sending, Owed] | None = None
    failures: int = 0
    retry_at: float = -inf
    trouble: str = ""


class Exchange(Worker):
    def __init__(
        self, core: Core, roster: Roster, reception: Reception, owed: OwedReplies, privacy: Privacy
    ) -> None:
        self._core = core
        self._roster = roster
        self._reception = reception
        self._owed = owed
        self._privacy = privacy
        self._lines: dict[str, _Line] = {}

    def step(self) -> float:
        if self._core.is_one_shot:
            return UNTIL_WOKEN
        self._follow_roster()
        taken = [name for name, line in list(self._lines.items()) if self._take(name, line)]
        pauses = [self._reply(name, line) for name, line in self._lines.items()]
        if under_way := self._under_way():
            wait(under_way, LOOK_UP_AFTER, FIRST_COMPLETED)
            self._record()
        return 0.0 if under_way or taken else min(pauses, default=UNTIL_WOKEN)

    def close(self) -> None:
        for line in self._lines.values():
            line.listener.end()
        wait(self._under_way(), FINISH_WITHIN)
        self._record()

    def trouble(self, channel: str) -> str:
        line = self._lines.get(channel)
        return (line.listener.trouble or line.trouble) if line else ""

    def _follow_roster(self) -> None:
        names = self._roster.two_way.names()
        wanted = {
            name: a for name in names if (a := self._roster.addresses.get(name)) and a.is_two_way
        }
        for name, line in list(self._lines.items()):
            new = wanted.get(name)
            if new and (new.url, new.key) == (line.address.url, line.address.key):
                line.address = new
            else:
                self._lines.pop(name).listener.end()
        for name, address in wanted.items():
            if name not in self._lines:
                service = partial(self._roster.links.service_of, address)
                cursor, wake = self._roster.two_way.cursor(name), self._core.waker("two-way")
                listener = Listener(service, cursor, wake, self._core.faults)
                self._lines[name] = _Line(address, listener)
                listener.start()

    def _take(self, channel: str, line: _Line) -> bool:
        if not (incoming := line.listener.offered) or len(self._owed.to(channel)) >= MOST_OWED:
            return False
        with self._core.reply_priority.held():
            self._reception.prepare(line.address, incoming)
        with self._core.store.transaction():
            self._follow_roster()  # it may have been removed meanwhile
            if self._lines.get(channel) is line:
                self._reception.take(channel, line.address, incoming)
        line.listener.taken()
        self._follow_roster()  # or have been paired just now
        return True

    def _reply(self, channel: str, line: _Line) -> float:
        """Start the oldest that is ready. Returns the seconds until it should look again."""
        if (left := line.retry_at - self._core.clock.monotonic()) > 0:
            return left
        for owed in () if line.sending else self._owed.to(channel):
            if text := self._text_of(owed):
                outgoing = Outgoing(
                    text,
                    key=f"reply-{owed.id}-{owed.time:.0f}",
                    priority=Priority.NORMAL if owed.message else Priority.LOW,
                    follows=owed.follows,
                    may_be_a_repeat=self._owed.attempt(owed),
                )
                line.sending = (
                    in_background(partial(self._roster.links.send, line.address, outgoing)),
                    owed,
                )
                break
        return UNTIL_WOKEN

    def _text_of(self, owed: Owed) -> str:
        if owed.message is None:
            return owed.text
        if not (reply := self._core.replies.to(owed.message)):
            return ""
        clock, text = self._core.clock, self._privacy.reply(reply) or "…"
        is_late = clock.time() - owed.time > LATE_AFTER
        return f"To your message of {clock.local(owed.time):%a %H:%M}:\n{text}" if is_late else text

    def _under_way(self) -> list[Sending]:
        return [line.sending[0] for line in self._lines.values() if line.sending]

    def _record(self) -> None:
        for line in self._lines.values():
            if not (line.sending and line.sending[0].done()):
                continue
            result, owed = line.sending[0].result(), line.sending[1]
            if isinstance(result, DeliveryError) and not isinstance(result, RefusedError):
                self._owed.failed(owed)
                line.failures, line.trouble = line.failures + 1, str(result)
                backoff = min(2 ** min(line.failures, 10), LONGEST_RETRY)
                pause = result.seconds if isinstance(result, RateLimitError) else backoff
                line.retry_at = self._core.clock.monotonic() + pause
            else:
                if isinstance(result, RefusedError):
                    self._core.faults.record("a reply to a channel", str(result))
                self._owed.settle(owed)
                line.failures, line.trouble = 0, ""
            line.sending = None
