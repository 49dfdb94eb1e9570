"""What goes through the gate, and what comes back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeGuard

from orrin.llm.types import Usage

_FRAMING = 64
"""Tokens that a provider may add around the messages."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    instructions: str
    text: str
    origins: tuple[str, ...]
    """Of everything that the text quotes. If one is local-only, nothing is sent."""
    most_output: int = 2000
    """In tokens, reasoning included."""
    patience: float | None = None
    """Seconds, if that is less than the `llm_timeout` setting."""
    decision: int | None = None
    is_for_thinker: bool = False
    """The model is known to think first, and is asked to keep that short."""

    @property
    def most_input(self) -> int:
        """A true upper bound, since no token is shorter than a byte."""
        return len(f"{self.instructions}{self.text}".encode(errors="replace")) + _FRAMING


class Problem(StrEnum):
    DISABLED = "disabled"
    NOT_ALLOWED = "not allowed"
    MISCONFIGURED = "misconfigured"
    NO_SDK = "no SDK"
    NO_KEY = "no key"
    LOCAL_ONLY = "local-only"
    TOO_LONG = "too long"
    OVER_BUDGET = "over budget"
    PAUSED = "paused"

    UNREACHABLE = "unreachable"
    UNAUTHORISED = "unauthorised"
    RATE_LIMITED = "rate limited"
    REJECTED = "rejected"
    SERVER_ERROR = "server error"
    TIMED_OUT = "timed out"
    INTERRUPTED = "interrupted"

    MALFORMED = "malformed"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    EMPTY = "empty"

    @property
    def is_the_models(self) -> bool:
        """Whether it says something of the model, and not only of the way to it."""
        return self in (Problem.MALFORMED, Problem.REFUSED, Problem.TRUNCATED, Problem.EMPTY)


@dataclass(frozen=True, slots=True)
class LlmError:
    """It is false and has no `text`, so it cannot pass for content."""

    problem: Problem
    reason: str
    retry_after: float = 0.0
    status: int = 0

    def __bool__(self) -> Literal[False]:
        return False


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    caller: str
    model: str
    usage: Usage


Result = Completion | LlmError


def llm_ok(result: object, caller: str) -> TypeGuard[Completion]:
    """Whether this is a whole reply to that caller.

    >>> llm_ok(Completion("Yes.", "answer", "small", Usage()), "answer")
    True
    >>> llm_ok(LlmError(Problem.EMPTY, "the reply was empty"), "answer"), llm_ok("Yes.", "answer")
    (False, False)
    """
    return isinstance(result, Completion) and result.caller == caller and bool(result.text)
