"""The services that a two-way channel can use."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from orrin.values.channels import Incoming, Outgoing


@dataclass(frozen=True, slots=True, kw_only=True)
class Opened:
    url: str
    """The one to keep, which may hold more than was given."""
    cursor: str = ""
    owner: str = ""
    """Given if all who can write there are the owner. Otherwise one sender is paired."""
    note: str = ""
    """What to do on the phone. `{code}` stands for the pairing code."""


class Service(ABC):
    """One channel's end of a service, made from its URL with no request.

    Each call may block, and raises `DeliveryError`. Listening and sending have a thread each.
    """

    name: str
    host: str
    destination: str
    room = 3500
    """The bytes of text in one message, as JSON spells it."""
    spacing = 0.0
    """Seconds between two messages."""
    finds_repeats = False
    """Whether it can tell that a message has arrived already."""

    @abstractmethod
    def open(self) -> Opened:
        """Check that it works and is safe, as the channel is added. It may raise `InputError`."""

    @abstractmethod
    def send(self, outgoing: Outgoing) -> str:
        """Returns a reference by which a later message can follow it."""

    @abstractmethod
    def listen(self, cursor: str) -> Iterator[Incoming | None]:
        """What has come since `cursor`, until the connection ends. None only shows that it works.

        The service is not told that one has arrived until the next is asked for.
        """

    def hang_up(self) -> None:  # noqa: B027 - a poll soon ends by itself
        """From another thread: end the connection that `listen` holds."""

    def release(self) -> None:  # noqa: B027 - most have nothing to give back
        """Undo whatever `open` set up, as the channel is removed."""
