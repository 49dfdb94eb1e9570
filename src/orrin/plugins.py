"""What a plug-in imports. `docs/extending.md` is the tutorial, and links to the reference.

A package names a function in the entry-point group `orrin.plugins`. It is called with a
`Registrar`, in a process of its own.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Protocol

from orrin.values.channels import Button, Incoming, Outgoing, Priority
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.intents import Slot
from orrin.values.outcomes import Done, Failed
from orrin.values.peers import View
from orrin.values.percepts import Urge

__all__ = [
    "Button",
    "Channel",
    "Done",
    "Effort",
    "Event",
    "Failed",
    "Function",
    "Incoming",
    "Intent",
    "Moment",
    "Outgoing",
    "Peer",
    "Priority",
    "Reading",
    "Registrar",
    "Sensor",
    "Slot",
    "Spec",
    "Urge",
    "View",
]


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened, in words that a person could be interrupted with."""

    text: str
    _: KW_ONLY
    importance: float = 0.6
    """From 0 to 1. Under 0.35 it is only remembered; from 0.55 it calls for a notice."""
    kind: str = "event"
    """Its percept's kind is `plugin.NAME.KIND`."""
    subject: str = ""
    """What it is about, such as a path. Events of one kind and subject are one matter."""
    urge: Urge | None = None
    """What it calls for, if not what its importance implies. Functions that serve it gain."""

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise ValueError("an event needs a text")
        if not 0 <= self.importance <= 1:
            raise ValueError(f"an event's importance is from 0 to 1, not {self.importance}")


@dataclass(frozen=True, slots=True)
class Reading:
    """The present value of a series, whose usual course Orrin learns."""

    name: str
    value: float


class Sensor(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def every(self) -> float:
        """Seconds between two reads; at least 1."""

    def read(self) -> Iterable[Event | Reading | str]:
        """A string is a line of a log. An event that the last read gave too is not news."""


class Function(Protocol):
    @property
    def spec(self) -> Spec: ...

    def applies(self, moment: Moment) -> bool:
        """The precondition. It must be quick and change nothing."""

    def run(self, moment: Moment) -> Done | Failed | Event:
        """An event is what it found out, and goes back into the loop."""


class Peer(Protocol):
    @property
    def name(self) -> str: ...

    def observe(self, view: View) -> Iterable[str]:
        """Remarks on what the loop has done since the last view."""


class Channel(Protocol):
    @property
    def name(self) -> str:
        """The scheme of its URLs, in lower case."""

    @property
    def host(self) -> str:
        """What `orrin channels` shows of where it leads."""

    def send(self, url: str, outgoing: Outgoing) -> str | None:
        """It may return a reference, which a message that follows this one then has."""

    def receive(self, url: str, cursor: str) -> Iterable[Incoming]:
        """What came after `cursor`, which is empty at first. It may wait for some seconds."""


class Intent(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def does(self) -> str:
        """It completes "I can ..."."""

    @property
    def examples(self) -> Sequence[str]:
        """Messages that have it, in as many wordings as may come."""

    @property
    def slots(self) -> Mapping[str, Slot]:
        """Each reads a string from a message, or None."""

    def respond(self, text: str, slots: Mapping[str, str | None]) -> str: ...


class Registrar:
    def __init__(self) -> None:
        self.sensors: dict[str, Sensor] = {}
        self.functions: dict[str, Function] = {}
        self.peers: dict[str, Peer] = {}
        self.channels: dict[str, Channel] = {}
        self.intents: dict[str, Intent] = {}

    def sensor(self, sensor: Sensor) -> None:
        if not sensor.every >= 1:
            raise ValueError(f"sensor {sensor.name} may be read once a second at most")
        self.sensors[self._checked(sensor.name, sensor.read)] = sensor

    def function(self, function: Function) -> None:
        spec = function.spec
        if spec.discharges or spec.llm_callable_by:
            raise ValueError(f"function {spec.name} may not take on obligations, or use the LLM")
        self.functions[self._checked(spec.name, function.applies, function.run)] = function

    def peer(self, peer: Peer) -> None:
        self.peers[self._checked(peer.name, peer.observe)] = peer

    def channel(self, channel: Channel) -> None:
        self.channels[self._checked(channel.name, channel.send, channel.receive).lower()] = channel

    def intent(self, intent: Intent) -> None:
        examples = intent.examples
        is_sized = not isinstance(examples, str) and 5 <= len(examples) <= 200
        if not (is_sized and all(0 < len(each) <= 200 for each in examples)):
            raise ValueError(f"intent {intent.name} needs 5 to 200 examples, of 200 characters")
        self.intents[self._checked(intent.name, intent.respond)] = intent

    def _checked(self, name: str, *methods: object) -> str:
        taken = {*self.sensors, *self.functions, *self.peers, *self.channels, *self.intents}
        if not (name.isidentifier() and len(name) <= 40):
            raise ValueError(f"{name!r} is no name; use up to 40 letters, digits and underscores")
        if name in taken:
            raise ValueError(f"the name {name} is registered twice")
        if not all(map(callable, methods)):
            raise TypeError(f"{name} has something other than a method where one is expected")
        return name
