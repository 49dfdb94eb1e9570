"""How the native model stands."""

from dataclasses import dataclass
from datetime import datetime

UNLEARNED = "No memory holds those words, but the native model may have. It will be rebuilt."


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    id: int = 0
    time: datetime
    outcome: str
    """`improved`, `no better`, `interrupted` or `failed`."""
    reason: str = ""
    seconds: float = 0.0
    corpus_bytes: int = 0
    before: float | None = None
    """Bits per byte of the transformer on the validation text."""
    after: float | None = None

    @property
    def gain(self) -> float:
        return 1 - self.after / self.before if self.before and self.after else 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Training:
    run: int
    share_done: float
    bits_per_byte: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Gate:
    """A job is done only while its measure reaches the bar."""

    measured: float
    bar: float
    is_open: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class NativeModel:
    parameters: int
    corpus_bytes: int
    bits_per_byte: float
    surprise: Gate
    completions: Gate


@dataclass(frozen=True, slots=True, kw_only=True)
class NativeStatus:
    summary: str
    model: NativeModel | None
    training: Training | None
    minutes_today: float
    daily_minutes: float
    files: list[str]
    """Those that were given to train on."""
    runs: list[Run]
    """Oldest first."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    bits_per_byte: float
    transformer_bits_per_byte: float
    bytes: int
