"""Takes notices from the outbox to their channels, beside the loop."""

from collections.abc import Callable, Sequence

from orrin.clock import MINUTE, Clock
from orrin.effects.channels import DESKTOP, DeliveryError, send_to_desktop, send_to_url
from orrin.effects.outbox import LONGEST_RETRY, Outbox, Route
from orrin.text.display import count, shorten
from orrin.values.reports import Notice
from orrin.worker import UNTIL_WOKEN, Worker

MOST_SEPARATELY = 3
"""A longer backlog, as after an outage or a night of quiet hours, goes as one message."""

_MOST_LISTED = 10


class Courier(Worker):
    def __init__(self, outbox: Outbox, clock: Clock, is_urgent: Callable[[Notice], bool]) -> None:
        self._outbox = outbox
        self._clock = clock
        self._is_urgent = is_urgent

    def step(self) -> float:
        """One message a step, so that a new notice need not wait behind every broken channel."""
        pause, quiet_hours = UNTIL_WOKEN, self._outbox.quiet_hours()
        for route in self._outbox.routes():
            waiting = self._outbox.waiting(route.name)
            if waiting and quiet_hours and self._clock.now() in quiet_hours:
                waiting, pause = list(filter(self._is_urgent, waiting)), min(pause, MINUTE)
            if not waiting:
                continue
            if 0 < (wait := route.retry_at - self._clock.time()) <= LONGEST_RETRY:
                pause = min(pause, wait)
                continue
            self._send(route, self._next_message(waiting))
            return 0.0
        return pause

    def _next_message(self, waiting: Sequence[Notice]) -> Sequence[Notice]:
        """What is urgent is never folded into a summary that might leave it out."""
        urgent = list(filter(self._is_urgent, waiting))[:_MOST_LISTED]
        batch = urgent or waiting
        return batch if len(batch) > MOST_SEPARATELY else batch[:1]

    def _send(self, route: Route, notices: Sequence[Notice]) -> None:
        text = notices[0].text if len(notices) == 1 else _summary(notices)
        try:
            if route.name == DESKTOP:
                send_to_desktop(text)
            elif url := self._outbox.urls.get(route.name):
                send_to_url(url, text)
            else:
                raise DeliveryError("its URL is missing; remove it and add it again")
        except DeliveryError as error:
            self._outbox.failed(route, str(error), self._clock.time())
        else:
            self._outbox.delivered(route.name, notices)


def _summary(notices: Sequence[Notice]) -> str:
    lines = [f"{notice.time:%a %H:%M} {shorten(notice.text)}" for notice in notices[-_MOST_LISTED:]]
    rest = ["`orrin notices` lists the earlier ones."] * (len(notices) > _MOST_LISTED)
    return "\n".join([f"{count(len(notices), 'notice')}:", *lines, *rest])
