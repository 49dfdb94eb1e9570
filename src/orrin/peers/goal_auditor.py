"""The Goal Auditor looks for commitments that have stopped moving."""

from collections.abc import Iterator

from orrin.clock import MINUTE
from orrin.text.display import duration
from orrin.text.hashing import digest
from orrin.values.peers import View
from orrin.values.percepts import Urge
from orrin.values.workspace import Candidate, Commitment

STALLED_AFTER = 30 * MINUTE


class GoalAuditor:
    name = "goal_auditor"

    def __init__(self) -> None:
        self._unchanged_for: dict[Commitment, float] = {}

    def observe(self, view: View) -> Iterator[Candidate]:
        before = self._unchanged_for
        self._unchanged_for = {
            each: before[each] + view.elapsed if each in before else 0.0
            for each in view.commitments
            if each.remaining
        }
        for commitment, stalled in self._unchanged_for.items():
            if before.get(commitment, 0.0) < STALLED_AFTER <= stalled:
                yield Candidate(
                    kind="goal.drift",
                    text=f"No progress in {duration(stalled)} on {commitment.name}",
                    theme=f"goal.drift:{digest(commitment.name, 8).hex()}",
                    intensity=0.6,
                    importance=0.6,
                    urge=Urge.INTERRUPT,
                    drift=1.0,
                )
