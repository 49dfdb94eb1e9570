"""Sending on a thread of its own, so that a channel that hangs delays no other."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from orrin.base.errors import InputError
from orrin.delivery.errors import DeliveryError, DeniedError

LOOK_UP_AFTER = 0.1
"""Real seconds spent waiting for what is on its way, before looking for new work."""

FINISH_WITHIN = 0.5
"""At an exit, a message gets this long to arrive, or it would be sent again."""

Sending = Future[str | DeliveryError]
"""Its result is the service's reference for the message, or what went wrong."""


def in_background(send: Callable[[], str]) -> Sending:
    """A pool's threads would keep the process from exiting until a hung channel timed out."""
    future: Sending = Future()

    def run() -> None:
        result: str | DeliveryError = DeliveryError("sending failed unexpectedly")
        try:
            result = send()
        except DeliveryError as error:
            result = error
        except InputError as error:
            result = DeniedError(str(error))
        finally:
            future.set_result(result)

    Thread(target=run, name="sender", daemon=True).start()
    return future
