"""The LLM as the user chooses it and sees it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from orrin.base.providers import Provider

FEWEST_TRACES = 10
"""The fine-tuning protocol's minimum."""


@dataclass(frozen=True, slots=True)
class Usage:
    input: int = 0
    output: int = 0
    cached: int = 0
    """The part of the input that was read from the provider's cache."""
    reasoning: int = 0
    """The part of the output that was spent on reasoning."""
    estimated: bool = False

    @property
    def total(self) -> int:
        return self.input + self.output


@dataclass(frozen=True, slots=True, kw_only=True)
class Sent:
    """One call, word for word."""

    id: int
    time: datetime
    caller: str
    address: str
    model: str
    instructions: str
    text: str
    reply: str
    problem: str
    usage: Usage
    decision: int | None
    """The decision to ask, if the loop made one. It can be rated."""


@dataclass(frozen=True, slots=True)
class Spending:
    day: str
    caller: str
    calls: int
    usage: Usage


@dataclass(frozen=True, slots=True)
class Pause:
    """An open circuit breaker."""

    caller: str
    until: datetime
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class LlmReport:
    provider: Provider | None
    model: str
    address: str
    base_url: str
    """The address, if it is not the provider's own."""
    key: str
    """Where the key comes from. The key itself is never shown."""
    problem: str
    """Why a provider that is chosen cannot be called."""
    last_failure: str
    """Why the last call failed, if it did."""
    budget: int | None
    spent_today: int
    calls: int
    pauses: list[Pause]
    local_only: list[str]


@dataclass(frozen=True, slots=True)
class Traces:
    """Conversations to fine-tune a model on."""

    jsonl: str
    count: int
    address: str
    """Where a job would be submitted; empty if the chosen provider takes none."""
    model: str
    digest: str
    """Of the text and its destination. Submitting needs it, so only what was shown can leave."""

    @property
    def objection(self) -> str:
        """Why they cannot be submitted, or nothing."""
        if not self.address:
            return "fine-tuning needs the provider `openai` or `compatible`; see `orrin llm use`"
        if self.count < FEWEST_TRACES:
            return f"a job needs {FEWEST_TRACES} traces, and so far there are {self.count}"
        return ""


class JobState(StrEnum):
    SUBMITTING = "submitting"
    TRAINING = "training"
    TRAINED = "trained"
    """There is a new model, but it could not be switched to."""
    SWITCHED = "switched"
    ROLLED_BACK = "rolled back"
    FAILED = "failed"


@dataclass(frozen=True, slots=True, kw_only=True)
class FineTuningJob:
    id: int = 0
    state: JobState = JobState.SUBMITTING
    address: str
    base_model: str
    name: str = ""
    """The provider's id for it."""
    model: str = ""
    replaced: str = ""
    """The model that was in use before the switch."""
    note: str = ""
