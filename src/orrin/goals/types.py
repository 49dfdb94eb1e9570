"""Goals as the user asks for them and sees them."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class GoalKind(StrEnum):
    REMINDER = "reminder"
    MENTION = "mention"
    LIMIT = "limit"
    EXPECTATION = "expectation"
    QUESTION = "question"
    BRIEF = "brief"
    DIGEST = "digest"
    EXPLANATION = "explanation"
    RULE_TEST = "rule test"


class GoalState(StrEnum):
    OPEN = "open"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Order:
    """A goal as it was asked for, in conversation or by option, and not yet resolved."""

    kind: GoalKind
    text: str = ""
    """The task, phrase, condition, question or topic."""
    when: tuple[str, ...] = ()
    """Time phrases. Each later one amends those before it."""
    path: str = ""
    once: bool = False
    """For a watch: end it the first time it fires."""
    is_literal: bool = False
    """For a mention: the text is one phrase, even if it holds an "or"."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GoalReport:
    id: int
    kind: GoalKind
    state: GoalState
    title: str
    done_when: str
    is_own: bool
    next: datetime | None
    plan: tuple[str, ...]
    """The steps that remain."""
    history: tuple[str, ...]
    evidence: int | None
    """The decision whose ledger entry last met the predicate."""
    is_missed: bool = False
    """It closed without the file that it expected."""
