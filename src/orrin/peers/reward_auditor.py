"""The Reward Auditor checks what the ledger pays for against what the user says."""

from collections.abc import Iterator

from orrin.peers.remarks import remark
from orrin.values.peers import View
from orrin.values.regulation import Signal
from orrin.values.workspace import Candidate

ENOUGH = 5


class RewardAuditor:
    name = "reward_auditor"

    def __init__(self) -> None:
        self._at_odds: bool | None = None

    def observe(self, view: View) -> Iterator[Candidate]:
        unwanted = view.ratings.count(False)
        before, self._at_odds = self._at_odds, unwanted >= max(ENOUGH, 0.7 * len(view.ratings))
        # Unknown at the first look, or each restart would repeat the remark.
        if self._at_odds and before is False:
            text = f"{unwanted} of the last {len(view.ratings)} notices you rated were not useful"
            yield remark(self.name, "notices", text, Signal.UNCERTAINTY, 0.1)
