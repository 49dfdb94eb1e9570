"""The core's own worker, function and peers."""

from collections.abc import Iterable

from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.core.peers.auditors import GoalAuditor, Observer, RewardAuditor, SignalHistorian
from orrin.core.resting import Rest
from orrin.values.functions import Function
from orrin.values.peers import Peer


class CoreFeature(Feature):
    def workers(self) -> Builders:
        return {"jobs": lambda: self._core.jobs}

    def functions(self) -> Iterable[Function]:
        return [Rest()]

    def peers(self) -> Iterable[Peer]:
        return Observer(), RewardAuditor(), GoalAuditor(), SignalHistorian()

    def expiring(self) -> Iterable[Expiring]:
        core = self._core
        return core.decisions, core.ledger, core.notices, core.replies, core.faults, core.precedents
