"""What a feature declares so that messages reach it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Protocol

from orrin.values.functions import Moment
from orrin.values.memories import Memory
from orrin.values.outcomes import Outcome


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    """As it was typed, but with "it" or "she" replaced by what they stand for, if that is known."""
    time: float
    slots: Mapping[str, Any] = field(default_factory=dict)
    topic: str = ""
    """What the last exchange was about, if it was a short while ago."""


@dataclass(frozen=True, slots=True)
class Offer:
    """A deed that the user's next message may call for with a word, such as "yes" or "undo"."""

    intent: str
    text: str
    """The message that the intent is then given."""
    question: str = ""


@dataclass(frozen=True, slots=True)
class Response:
    text: str
    sources: Sequence[Memory] = ()
    topic: str = ""
    """The words that "it" stands for in the next message, such as "nginx"."""
    offer: Offer | None = None
    """What "yes" does."""
    undo: Offer | None = None


@dataclass(frozen=True, slots=True)
class Slot:
    """A detail that an exact parser reads from a message."""

    read: Callable[[str], Any]
    """It returns None if the detail is not there."""
    ask: str = ""
    """The question to put if the detail is missing. With none, the slot is optional."""


Respond = Callable[[Message, Moment], str | Response | Outcome]
"""It runs in the cycle's transaction. One that returns an `Outcome` sees to the reply itself."""


class Arm(Protocol):
    """One of several rival ways to respond, between which the bandit chooses."""

    def confidence(self, message: Message) -> float | None:
        """From 0 to 1. None if it has no response."""

    def __call__(self, message: Message, moment: Moment, /) -> str | Response | Outcome: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Intent:
    name: str
    """Dotted, such as `state.disk`. `Reply.intent` is the part before the dot."""
    does: str
    """It completes "I can ...", as in "say how much disk is left"."""
    examples: Sequence[str]
    """The router learns from these. The first is the wording that Orrin suggests."""
    respond: Respond
    slots: Mapping[str, Slot] = field(default_factory=dict)
    applies: Callable[[Message], bool] = lambda _: True
    """A quick precondition that changes nothing. If it fails, the next likeliest is taken."""
    otherwise: str = ""
    """The intent of its usual look-alikes, which gets its likelihood if `applies` fails."""
    recognises: Callable[[Message], bool] | None = None
    """An exact reading, which settles the matter whatever the router makes of the wording."""
    rescues: Callable[[Message], bool] | None = None
    """A reading that is tried before the message is declined, or is looked up without asking."""
    suggests: Callable[[Message], Offer | None] | None = None
    """Given a statement such as "I posted the letter", the deed that it may call for."""
    only_reads: bool = False
    """Any other intent is not taken for a question about its deed, a supposition or a negation."""
    shown_by: str = ""
    """The intent that shows what this one changes, and so answers "did you ...?"."""
    prepare: Callable[[Message], None] | None = None
    """Slow work for `respond`, which is done beforehand and outside the loop."""
    verbatim: bool = False
    """No pronoun in its messages is replaced."""
    follows_up: bool = False
    """After it, "and tomorrow?" is the same intent with the words "tomorrow".

    The slot `before` then holds the messages that it goes on from, oldest first.
    """
    function: str = ""
    """The name under which its decisions are recorded, if that is not `family`."""
    arms: Mapping[str, Arm] = field(default_factory=dict)
    """By the names of their functions. If there are any, they respond in place of `respond`."""

    @property
    def family(self) -> str:
        return self.name.partition(".")[0]


@cache
def examples_in(package: str) -> Mapping[str, tuple[str, ...]]:
    """A package's `examples.txt`, in which a line such as `[state.disk]` heads each intent."""
    text = (files(package) / "examples.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^\[(.+)\]$", text)
    return {
        name: tuple(line for line in body.splitlines() if line and not line.startswith("#"))
        for name, body in zip(parts[::2], parts[1::2], strict=True)
    }


def declared(package: str | None, **shared: Any) -> Callable[..., Intent]:
    """Makes intents from a name, `does` and `respond`, with the examples in the package's file."""

    def intent(name: str, does: str, respond: Respond, **fields: Any) -> Intent:
        examples = examples_in(package)[name]
        return Intent(name=name, does=does, examples=examples, respond=respond, **shared | fields)

    return intent
