"""Takes notices from the outbox to their channels, beside the loop."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from typing import Protocol

from orrin.base.clock import MINUTE
from orrin.base.text.display import count, shorten
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.delivery import channels
from orrin.delivery.addresses import Address
from orrin.delivery.background import FINISH_WITHIN, LOOK_UP_AFTER, Sending, in_background
from orrin.delivery.channels import DESKTOP
from orrin.delivery.errors import DeliveryError, DeniedError, RateLimitError, RefusedError
from orrin.delivery.outbox import LONGEST_RETRY, Route
from orrin.delivery.roster import URL_IS_MISSING, Roster
from orrin.values.channels import Outgoing
from orrin.values.percepts import Post, trouble
from orrin.values.reports import Notice

MOST_SEPARATELY = 3
"""A longer backlog, as after an outage or quiet hours, goes in as few messages as will hold it."""

MOST_WITH_BUTTONS = 10
"""The same for a two-way channel, where only a notice that goes alone can be rated."""

MOST_TRIES = 3
"""After so many failures in a row, it may be the message that is at fault, and not the channel."""

_BREAKS_QUIET = ("goal.reminder", "host.floor")
"""The user chose a reminder's time, and a machine that is running out cannot wait."""

_ABOUT = "channel"
_LISTED = 300
_LISTED_TWO_WAY = 3000
"""Characters of a backlog in one message."""


class Presenter(Protocol):
    """Makes a notice ready for a two-way channel."""

    def present(self, channel: str, address: Address, notice: Notice) -> Outgoing: ...


@dataclass(slots=True)
class _Failures:
    """Of one channel's notices, by id."""

    tried: set[int] = field(default_factory=set)
    refused_together: set[int] = field(default_factory=set)
    denied_together: set[int] = field(default_factory=set)
    """Each of these gets a try of its own, until some message passes."""
    reported: set[int] = field(default_factory=set)
    since_last_passed: set[int] = field(default_factory=set)
    overtaken: Counter[int] = field(default_factory=Counter)
    """How often each failed and another message then passed."""

    def passed(self) -> None:
        self.overtaken.update(self.since_last_passed)
        self.since_last_passed.clear()
        self.denied_together.clear()

    def blame_the_message(self, route: Route, ids: set[int], error: DeliveryError) -> bool:
        """Most statuses can mean the message or the channel. What else gets through tells which."""
        enough = 1 if isinstance(error, DeniedError) else MOST_TRIES - 1
        is_singled_out = not route.failures and any(self.overtaken[id_] >= enough for id_ in ids)
        return isinstance(error, RefusedError) or is_singled_out


class Sender(Worker):
    """Each channel sends on a thread of its own, so one that hangs delays no other."""

    def __init__(
        self, roster: Roster, presenter: Presenter, post: Post, kind_of: Callable[[Notice], str]
    ) -> None:
        """`kind_of` gives the kind of percept behind a notice."""
        self._roster = roster
        self._outbox = roster.outbox
        self._clock = roster.clock
        self._presenter = presenter
        self._post = post
        self._kind_of = kind_of
        self._under_way: dict[Sending, tuple[Route, Sequence[Notice]]] = {}
        self._failures: dict[str, _Failures] = defaultdict(_Failures)

    def step(self) -> float:
        pause = self._dispatch()
        if not self._under_way:
            return pause
        finished, _ = wait(self._under_way, LOOK_UP_AFTER, FIRST_COMPLETED)
        self._record(finished)
        return 0.0

    def close(self) -> None:
        self._record(wait(self._under_way, FINISH_WITHIN).done)

    def _record(self, finished: Iterable[Sending]) -> None:
        for sending in finished:
            route, notices = self._under_way.pop(sending)
            with self._roster.store.transaction():
                if isinstance(result := sending.result(), RateLimitError):  # no message's fault
                    self._outbox.failed(route, notices, result, self._clock.time())
                elif isinstance(result, DeliveryError):
                    self._record_failure(route, notices, result)
                else:
                    if result and len(notices) == 1:
                        self._roster.two_way.keep_reference(route.name, notices[0].id, result)
                    self._failures[route.name].passed()
                    self._outbox.delivered(route.name, notices)

    def _record_failure(
        self, route: Route, notices: Sequence[Notice], error: DeliveryError
    ) -> None:
        failures, ids = self._failures[route.name], {notice.id for notice in notices}
        is_refused, is_alone = failures.blame_the_message(route, ids, error), len(ids) == 1
        is_news = not ids & failures.reported and (is_alone or not is_refused)
        if isinstance(error, DeniedError) and not is_alone:
            failures.denied_together |= ids - failures.tried
        else:
            failures.tried |= ids
            failures.denied_together -= ids
        failures.since_last_passed |= ids
        if is_refused and is_alone:
            self._outbox.delivered(route.name, notices, trouble=f"notice {min(ids)}: {error}")
            if is_news:
                self._report(route, notices, str(error))
            return
        failures.refused_together |= ids if is_refused else set()
        if isinstance(error, DeniedError) and is_news and route.trouble != str(error):
            failures.reported |= ids if is_alone else set()
            self._report(route, notices, f"{error}. If it takes no others either, they all wait")
        self._outbox.failed(route, notices, error, self._clock.time())

    def _report(self, route: Route, notices: Sequence[Notice], why: str) -> None:
        """It quotes nothing, since the words that were refused would be refused again."""
        if any(self._kind_of(notice) != f"trouble.{_ABOUT}" for notice in notices):
            first = notices[0]
            what = count(len(notices), "notice") if notices[1:] else f"notice {first.id}"
            text = f"The channel {route.name} refused {what}, from {first.time:%a %H:%M}: {why}"
            self._post(trouble(_ABOUT, route.name, text, self._clock.time()))

    def _dispatch(self) -> float:
        """Start a message on each channel that is ready. Returns the seconds until another is."""
        pause, quiet_hours = UNTIL_WOKEN, self._outbox.quiet_hours()
        busy = {route.name for route, _ in self._under_way.values()}
        for route in (route for route in self._outbox.routes() if route.name not in busy):
            if not (waiting := self._outbox.waiting(route.name)):
                self._failures.pop(route.name, None)
            elif quiet_hours and self._clock.now() in quiet_hours:
                waiting, pause = list(filter(self._is_urgent, waiting)), min(pause, MINUTE)
            if not waiting:
                continue
            if (address := self._roster.addresses.get(route.name)) and address.is_unpaired:
                continue
            tried, is_in_doubt = self._failures[route.name].tried, route.failures >= MOST_TRIES
            untried = [n for n in waiting if n.id not in tried] if is_in_doubt and tried else []
            if not untried and 0 < (left := route.retry_at - self._clock.time()) <= LONGEST_RETRY:
                pause = min(pause, left)
            else:
                self._start(route, address, self._next_message(route, address, untried or waiting))
        return pause

    def _next_message(
        self, route: Route, address: Address | None, waiting: Sequence[Notice]
    ) -> Sequence[Notice]:
        """What is urgent goes first. What may be at fault goes alone, each in its turn."""
        failures = self._failures[route.name]
        if route.failures >= MOST_TRIES and waiting[0].id in failures.tried and route.failures % 2:
            return [waiting[route.failures // 2 % len(waiting)]]
        batch = list(filter(self._is_urgent, waiting)) or waiting
        alone = failures.refused_together | failures.denied_together
        is_two_way = bool(address and address.is_two_way)
        if (
            len(batch) <= (MOST_WITH_BUTTONS if is_two_way else MOST_SEPARATELY)
            or batch[0].id in alone
        ):
            return batch[:1]
        room = _LISTED_TWO_WAY if is_two_way else channels.room_in(address and address.url)
        room -= len(_heading(batch))
        lengths = accumulate(len(_listed(notice)) + 1 for notice in batch)
        return batch[: max(sum(length <= room for length in lengths), 1)]

    def _is_urgent(self, notice: Notice) -> bool:
        return self._kind_of(notice) in _BREAKS_QUIET

    def _start(self, route: Route, address: Address | None, notices: Sequence[Notice]) -> None:
        if address and address.is_two_way:
            each = [self._presenter.present(route.name, address, notice) for notice in notices]
        else:
            each = [Outgoing(notice.text, key="") for notice in notices]
        outgoing = each[0]
        if len(notices) > 1:
            lines = (_listed(replace(n, text=o.text)) for n, o in zip(notices, each, strict=True))
            text, key = "\n".join([_heading(notices), *lines]), f"{outgoing.key}-and-{len(each)}"
            outgoing = Outgoing(text, key=key, priority=max(o.priority for o in each))
        outgoing = replace(outgoing, may_be_a_repeat=self._outbox.attempt(route.name, notices))
        self._under_way[in_background(partial(self._send, route, address, outgoing))] = (
            route,
            notices,
        )

    def _send(self, route: Route, address: Address | None, outgoing: Outgoing) -> str:
        if not address and route.name != DESKTOP:
            raise DeniedError(URL_IS_MISSING)
        return self._roster.links.send(address, outgoing)


def _heading(notices: Sequence[Notice]) -> str:
    return f"{count(len(notices), 'notice')}:"


def _listed(notice: Notice) -> str:
    return f"{notice.time:%a %H:%M} {shorten(notice.text, _LISTED)}"
