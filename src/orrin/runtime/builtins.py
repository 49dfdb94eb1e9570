"""The functions, peers and explainers that every Orrin starts with."""

from orrin.functions.conversation import Answer, Decline, Remember
from orrin.functions.investigating import Investigate
from orrin.functions.reporting import Hold, Notify, Observe
from orrin.functions.resting import GiveUp, Rest
from orrin.loop import explanations
from orrin.loop.inner import Explainer
from orrin.peers.goal_auditor import GoalAuditor
from orrin.peers.observer import Observer
from orrin.peers.reward_auditor import RewardAuditor
from orrin.peers.signal_historian import SignalHistorian
from orrin.runtime.services import Services
from orrin.selection.registry import Registry
from orrin.values.functions import Function
from orrin.values.peers import Peer
from orrin.values.workspace import Commitment


def registry(s: Services) -> Registry:
    functions: list[Function] = [
        Answer(s.memories, s.replies),
        Remember(s.memories, s.replies),
        Decline(s.replies),
        Notify(s.memories, s.notices),
        Hold(s.memories, s.notices),
        Observe(s.memories),
        Rest(),
    ]
    if s.probe:
        functions.append(Investigate(s.probe, s.jobs.submit))
    return Registry(functions, last_resort=GiveUp(s.notices, s.replies))


def peers() -> list[Peer]:
    return [Observer(), RewardAuditor(), GoalAuditor(), SignalHistorian()]


def explainers(s: Services) -> list[Explainer]:
    return [
        explanations.user_mentioned_it,
        explanations.FollowsAChange(s.memories),
        explanations.seen_before,
        explanations.host_under_strain,
    ]


def commitments(s: Services) -> list[Commitment]:
    return [Commitment("reading your documents", len(s.library))]
