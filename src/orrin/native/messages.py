"""What passes between Orrin and its training process."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    seconds: float
    """Of CPU time, from the start of the process to its end."""
    seed: int
    incumbent: str
    """The file of the model to beat, if there is one."""
    checkpoint: str
    """Resumed from, if it is there."""
    model: str
    """Where to put a model that is better."""
    seconds_before: float
    """What earlier runs have put into this model."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    """What was measured of a model, on text that it was not trained on."""

    parameters: int
    corpus_bytes: int
    bits_per_byte: float
    """Of the transformer alone."""
    separation: float
    unusual_from: float
    keys_saved: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    corpus_bytes: int
    before: float
    """Bits per byte on the validation text."""
    after: float
    card: Card | None = None
    """Of the new model, if it is better."""
    was_cut_short: bool = False
    """Its time ran out before its passes over the text did."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """It comes about twice a second. The last has a result or an error."""

    seconds: float
    share_done: float = 0.0
    bits_per_byte: float | None = None
    result: Result | None = None
    error: str = ""


ENVIRONMENT = {
    # On one thread it gets the most out of each CPU second, and leaves the other cores alone.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Or glibc gives each large array back to the system, and a sixth of the time goes on that.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}
