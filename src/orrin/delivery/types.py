"""Channels as the user sees them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Channel:
    """Its URL is never shown."""

    name: str
    waiting: int
    trouble: str
    is_retrying: bool = False
    """If not, any trouble is with a notice that was given up."""


@dataclass(frozen=True, slots=True)
class Delivery:
    channels: list[Channel]
    quiet_hours: str
