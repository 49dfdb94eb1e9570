"""When and where the message that this thread is answering was sent.

It reaches the clock and the guards without passing through each function that replies, so it
holds for one that knows nothing of it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from orrin.base.errors import InputError

_SENT: ContextVar[tuple[float | None, bool]] = ContextVar("sent", default=(None, False))

Screen = Callable[[str, str], bool]
"""Given an origin and a text from it, whether the asker may be told."""

_SCREEN: ContextVar[Screen | None] = ContextVar("screen", default=None)


@contextmanager
def answering(sent: float, *, from_channel: bool) -> Iterator[None]:
    token = _SENT.set((sent, from_channel))
    try:
        yield
    finally:
        _SENT.reset(token)


@contextmanager
def screened_by(screen: Screen) -> Iterator[None]:
    token = _SCREEN.set(screen)
    try:
        yield
    finally:
        _SCREEN.reset(token)


def is_screened() -> bool:
    return _SCREEN.get() is not None


def may_tell(origin: str, text: str = "") -> bool:
    screen = _SCREEN.get()
    return screen is None or screen(origin, text)


def time_sent() -> float | None:
    return _SENT.get()[0]


def refuse_from_channel(what: str) -> None:
    """For what must not be done from a channel, but that a permitted function could come to do."""
    if _SENT.get()[1]:
        raise InputError(f"I {what} only when asked at the machine, and not from a channel")
