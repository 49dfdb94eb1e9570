"""What passes over a two-way channel."""

from dataclasses import KW_ONLY, dataclass
from enum import IntEnum


class Priority(IntEnum):
    """On ntfy's scale."""

    LOW = 2
    """It should make no sound."""
    NORMAL = 3
    HIGH = 4
    URGENT = 5


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    code: str
    """What must come back when it is pressed: at most 64 ASCII characters."""


@dataclass(frozen=True, slots=True)
class Outgoing:
    text: str
    _: KW_ONLY
    key: str
    """The same each time that this one is tried."""
    to: str = ""
    """The owner, as the `sender` who was paired."""
    buttons: tuple[Button, ...] = ()
    """The most wanted first."""
    priority: Priority = Priority.NORMAL
    follows: str = ""
    """The reference of the message that it answers, or of the notice that it carries on."""
    may_be_a_repeat: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Incoming:
    sender: str
    """Who sent it, by an id that nobody else can take."""
    cursor: str
    """Where to listen from, once this has been dealt with."""
    text: str = ""
    code: str = ""
    """Of the button that was pressed."""
    time: float | None = None
    """When it was sent, in seconds since the epoch, if the service says."""
    reference: str = ""
    is_private: bool = True
    """If not, others can write as this sender, so it is never paired."""
