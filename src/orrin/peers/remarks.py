"""The usual form of a peer's proposal."""

from orrin.values.percepts import Urge
from orrin.values.regulation import Nudge, Signal
from orrin.values.workspace import Candidate


def remark(peer: str, about: str, text: str, signal: Signal, amount: float) -> Candidate:
    """Worth keeping for the user to find, and worth a nudge, but not worth an interruption."""
    return Candidate(
        kind=f"peer.{peer}",
        text=text,
        theme=f"peer.{peer}:{about}",
        intensity=0.5,
        importance=0.4,
        urge=Urge.KEEP,
        nudges=(Nudge(signal, amount, text),),
    )
