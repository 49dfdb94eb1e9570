"""What a peer sees of the loop. It may look and propose, and nothing more."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from orrin.values.functions import Spec
from orrin.values.regulation import Levels
from orrin.values.workspace import Candidate, Commitment


@dataclass(frozen=True, slots=True)
class Act:
    """One broadcast winner, and what was done about it."""

    focus: Candidate
    spec: Spec
    reward: float


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    elapsed: float
    """Running time since the last view. Time spent closed or suspended is left out."""
    levels: Levels
    acts: tuple[Act, ...] = ()
    """Since the last view."""
    commitments: tuple[Commitment, ...] = ()
    ratings: tuple[bool, ...] = ()
    """How the latest notices were rated."""


class Peer(Protocol):
    @property
    def name(self) -> str: ...

    def observe(self, view: View) -> Iterable[Candidate]:
        """A proposal competes until it has won once, so make each only once."""
