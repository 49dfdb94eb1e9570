"""What reaches the loop from outside it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from orrin.base.text.display import shorten
from orrin.values import origins
from orrin.values.payloads import Payload, Row

SAID = "You said: "
"""How the percept of a message begins."""

REPORTABLE = 0.35
"""The intensity from which the user may be told."""

IMPORTANT = 0.55
"""The intensity from which a percept is either told or held, and never let go."""

AS_GRAVE = 0.06
"""Intensities this close are as grave as each other, as a stated error and a told failure are."""

GRAVEST = 1.0
"""Nothing less is as grave, however close."""


class Duty(StrEnum):
    """An obligation. Learning has no say in whether it is met."""

    REPLY = "reply"
    ALERT = "alert"
    PROMISE = "promise"
    """Something the user asked to be told."""


class Urge(StrEnum):
    """What a candidate calls for, and what a function does about it."""

    ANSWER = "answer"
    INTERRUPT = "interrupt"
    KEEP = "keep"
    EXAMINE = "examine"
    EASE_OFF = "ease off"


@dataclass(frozen=True, slots=True, kw_only=True)
class Percept:
    kind: str
    """Dotted, such as `log.error`. What is learned about one kind stays with it."""
    text: str
    """The event in plain words."""
    origin: str
    theme: str
    """Equal between repeats of the same thing, which is what habituates."""
    time: float
    intensity: float
    surprise: float = 0.0
    quote: str = ""
    """The words as they were read, without Orrin's phrasing."""
    gist: str = ""
    """The words that set it apart from others of its kind. If given, ratings carry by these."""
    entities: tuple[str, ...] = ()
    """The paths, processes or goals involved, by which percepts are bound together."""
    subject: str = ""
    """What it is about, such as a log's pattern, or whatever a plug-in names."""
    payload: Payload | None = None
    duty: Duty | None = None
    urge: Urge | None = None
    """Unset: it follows from the duty and the intensity."""
    id: int = 0
    failures: int = 0

    @property
    def content(self) -> str:
        return self.quote or self.text

    @property
    def row(self) -> int:
        """For a function whose precondition has made sure of the percept's kind."""
        assert isinstance(self.payload, Row)
        return self.payload.id


@dataclass(frozen=True, slots=True)
class Happening:
    """One occurrence of something that recurs, whether or not it was worth a percept."""

    key: str
    label: str
    origin: str
    time: float
    intensity: float
    is_past: bool = False
    """It is learned from, but it is too late to act on."""
    is_a_line: bool = False


Post = Callable[[Percept], int]
"""Puts a percept in the loop's inbox, within the caller's transaction, and returns its id."""

Job = Callable[[], Percept]
"""Slow work, done beside the loop. Its result comes back as a percept."""


def trouble(about: str, name: str, text: str, time: float) -> Percept:
    """An alert of something wrong with Orrin itself. `name` says which worker or plug-in."""
    return Percept(
        kind=f"trouble.{about}",
        text=text,
        origin=origins.ORRIN,
        theme=f"trouble.{about}:{name}" if name else f"trouble.{about}",
        time=time,
        intensity=0.8,
        duty=Duty.ALERT,
    )


def message(text: str, time: float, origin: str = origins.USER) -> Percept:
    """`time` is when it was sent."""
    return Percept(
        kind="message",
        text=SAID + shorten(text),
        quote=text,
        origin=origin,
        theme="message",
        time=time,
        intensity=1.0,
        duty=Duty.REPLY,
    )
