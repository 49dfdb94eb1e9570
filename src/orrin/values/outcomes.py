"""What running a function comes to."""

from dataclasses import dataclass
from enum import StrEnum


class EffectKind(StrEnum):
    REPLY = "reply"
    NOTICE = "notice"
    GOAL = "goal"
    """A goal's predicate was met."""
    PREDICTION = "prediction"
    """What an early warning foretold came about."""
    TOOL_RUN = "tool_run_effect"
    """Self-written code passed its check in the sandbox."""
    FINDING = "finding"
    """A plug-in's function found something out."""
    LEARNING = "learning"
    """The native model got better on text that it was not trained on."""
    REMEDY = "remedy"
    """An incident closed after an action, and stayed closed."""


@dataclass(frozen=True, slots=True)
class Effect:
    """A change in the world, offered to the ledger."""

    kind: EffectKind
    content: str
    evidence: tuple[str, ...]
    """The origins of what it rests on."""
    importance: float = 1.0
    subject: str = ""
    """What it is about. A second effect on one subject is a repeat, however it is worded."""


@dataclass(frozen=True, slots=True)
class Credit:
    """Reward that reaches a decision after its own cycle."""

    decision: int
    amount: float
    reason: str
    verdict_on: str | None = None
    """The function that the user judged. A verdict replaces the reward instead of adding to it."""


@dataclass(frozen=True, slots=True)
class Done:
    summary: str
    effects: tuple[Effect, ...] = ()
    credits: tuple[Credit, ...] = ()
    tokens: int = 0


@dataclass(frozen=True, slots=True)
class Failed:
    summary: str
    tokens: int = 0


Outcome = Done | Failed
