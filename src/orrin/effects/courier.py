"""Takes notices from the outbox to their channels, beside the loop."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from threading import Thread

from orrin.clock import MINUTE, Clock
from orrin.effects.channels import DESKTOP, DeliveryError, send_to_desktop, send_to_url
from orrin.effects.outbox import LONGEST_RETRY, Outbox, Route
from orrin.errors import InputError
from orrin.text.display import count, shorten
from orrin.values.reports import Notice
from orrin.worker import UNTIL_WOKEN, Worker

MOST_SEPARATELY = 3
"""A longer backlog, as after an outage or a night of quiet hours, goes as one message."""

MAY_BE_A_REPEAT = "(Orrin was interrupted while sending this, so you may have it already.)"

_MOST_LISTED = 10
_FINISH_WITHIN = 0.5
_LOOK_UP_AFTER = 0.1
"""Real seconds spent waiting for senders before looking for new notices."""


class Courier(Worker):
    """Each channel sends on a thread of its own, so one that hangs delays no other."""

    def __init__(self, outbox: Outbox, clock: Clock, is_urgent: Callable[[Notice], bool]) -> None:
        self._outbox = outbox
        self._clock = clock
        self._is_urgent = is_urgent
        self._under_way: dict[Future[str], tuple[Route, Sequence[Notice]]] = {}

    def step(self) -> float:
        pause = self._dispatch()
        if not self._under_way:
            return pause
        finished, _ = wait(self._under_way, _LOOK_UP_AFTER, FIRST_COMPLETED)
        self._record(finished)
        return 0.0

    def close(self) -> None:
        """A message that is on its way gets a moment to arrive, or it would be sent again."""
        self._record(wait(self._under_way, _FINISH_WITHIN).done)

    def _record(self, finished: Iterable[Future[str]]) -> None:
        for sending in finished:
            route, notices = self._under_way.pop(sending)
            if trouble := sending.result():
                self._outbox.failed(route, notices, trouble, self._clock.time())
            else:
                self._outbox.delivered(route.name, notices)

    def _dispatch(self) -> float:
        """Start a message on each channel that is ready. Returns the seconds until another is."""
        pause, quiet_hours = UNTIL_WOKEN, self._outbox.quiet_hours()
        busy = {route.name for route, _ in self._under_way.values()}
        for route in self._outbox.routes():
            waiting = [] if route.name in busy else self._outbox.waiting(route.name)
            if waiting and quiet_hours and self._clock.now() in quiet_hours:
                waiting, pause = list(filter(self._is_urgent, waiting)), min(pause, MINUTE)
            if not waiting:
                continue
            if 0 < (left := route.retry_at - self._clock.time()) <= LONGEST_RETRY:
                pause = min(pause, left)
                continue
            notices = self._next_message(waiting)
            text = notices[0].text if len(notices) == 1 else _summary(notices)
            if self._outbox.attempt(route.name, notices):
                text = f"{text}\n{MAY_BE_A_REPEAT}"
            self._under_way[_in_background(partial(self._send, route, text))] = route, notices
        return pause

    def _next_message(self, waiting: Sequence[Notice]) -> Sequence[Notice]:
        """What is urgent is never folded into a summary that might leave it out."""
        urgent = list(filter(self._is_urgent, waiting))[:_MOST_LISTED]
        batch = urgent or waiting
        return batch if len(batch) > MOST_SEPARATELY else batch[:1]

    def _send(self, route: Route, text: str) -> str:
        """Returns the trouble, if there was any."""
        try:
            if route.name == DESKTOP:
                send_to_desktop(text)
            elif url := self._outbox.urls.get(route.name):
                send_to_url(url, text)
            else:
                return "its URL is missing; remove it and add it again"
        except (DeliveryError, InputError) as error:
            return str(error)
        return ""


def _in_background(work: Callable[[], str]) -> Future[str]:
    """A pool's threads would keep the process from exiting until a hung channel timed out."""
    future: Future[str] = Future()

    def run() -> None:
        trouble = "sending failed unexpectedly"
        try:
            trouble = work()
        finally:
            future.set_result(trouble)

    Thread(target=run, name="sender", daemon=True).start()
    return future


def _summary(notices: Sequence[Notice]) -> str:
    lines = [f"{notice.time:%a %H:%M} {shorten(notice.text)}" for notice in notices[-_MOST_LISTED:]]
    rest = ["`orrin notices` lists the earlier ones."] * (len(notices) > _MOST_LISTED)
    return "\n".join([f"{count(len(notices), 'notice')}:", *lines, *rest])
