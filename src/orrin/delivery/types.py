"""Channels as the user sees them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Channel:
    """Its URL is never shown."""

    name: str
    waiting: int
    trouble: str
    is_retrying: bool = False
    """It is down. If not, any trouble is with a notice that was given up."""
    host: str = ""
    is_two_way: bool = False
    is_unpaired: bool = False
    approves_remedies: bool = False


@dataclass(frozen=True, slots=True)
class Ping:
    host: str
    every: float
    trouble: str


@dataclass(frozen=True, slots=True)
class Delivery:
    channels: list[Channel]
    quiet_hours: str
    ping: Ping | None = None
    note: str = ""
    """Only from adding a channel: what to do next. It may hold a topic or a pairing code."""
