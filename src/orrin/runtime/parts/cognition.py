"""What the loop does about any event, and who watches it do so."""

from collections.abc import Iterable

from orrin.functions.reporting import Hold, NoticeListener, Notify, Observe
from orrin.functions.resting import Rest
from orrin.loop import explanations
from orrin.loop.inner import Explainer
from orrin.loop.maintain import Expiring
from orrin.memory.memories import Memories
from orrin.peers.goal_auditor import GoalAuditor
from orrin.peers.observer import Observer
from orrin.peers.reward_auditor import RewardAuditor
from orrin.peers.signal_historian import SignalHistorian
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.values.functions import Function
from orrin.values.peers import Peer
from orrin.world import precedents


class CognitionPart(Part):
    migrations = precedents.MIGRATIONS

    def __init__(self, core: Core, memories: Memories) -> None:
        self._core = core
        self._memories = memories
        self.precedents = precedents.Precedents(core.store)
        self.notice_listeners: list[NoticeListener] = []

    def workers(self) -> Builders:
        return {"jobs": lambda: self._core.jobs}

    def functions(self) -> Iterable[Function]:
        memories, notices = self._memories, self._core.notices
        notify = Notify(memories, notices, self.notice_listeners)
        return notify, Hold(memories, notices), Observe(memories), Rest()

    def peers(self) -> Iterable[Peer]:
        return Observer(), RewardAuditor(), GoalAuditor(), SignalHistorian()

    def explainers(self) -> Iterable[Explainer]:
        return (
            explanations.user_mentioned_it,
            explanations.FollowsAChange(self._memories),
            explanations.HappenedBefore(self.precedents, self._core.clock),
            explanations.host_under_strain,
        )

    def expiring(self) -> Iterable[Expiring]:
        core = self._core
        return core.decisions, core.ledger, core.notices, core.replies, core.faults, self.precedents
