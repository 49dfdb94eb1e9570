"""What passes between Orrin and a plug-in's process.

A request is pickled. An answer is JSON, so that Orrin checks its shape and never
imports anything of the plug-in's.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from orrin.plugins import Event, Spec

Method = Literal["load", "read", "applies", "run", "observe", "send", "receive", "slot", "respond"]


class Request(NamedTuple):
    id: int
    method: Method
    name: str
    argument: Any


@dataclass(frozen=True, slots=True)
class Declared:
    does: str
    examples: tuple[str, ...]
    asks: dict[str, str]
    """Of each slot."""


@dataclass(frozen=True, slots=True)
class Manifest:
    sensors: dict[str, float] = field(default_factory=dict)
    """With the seconds between their reads."""
    functions: tuple[Spec, ...] = ()
    peers: tuple[str, ...] = ()
    channels: dict[str, str] = field(default_factory=dict)
    """With their hosts."""
    intents: dict[str, Declared] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sensed:
    events: tuple[Event, ...]
    values: dict[str, float]
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Ran:
    summary: str
    failed: bool = False
    event: Event | None = None
