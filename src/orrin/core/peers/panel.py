"""Shows the peers what the loop has done, and holds their proposals until each has won."""

from collections import deque
from collections.abc import Callable, Sequence

from orrin.base.clock import MINUTE
from orrin.core.faults import Faults
from orrin.core.loop.perceive import Scene
from orrin.values.peers import Act, Peer, View
from orrin.values.regulation import Levels
from orrin.values.workspace import Candidate, Commitment

CONSULT_EVERY = 2 * MINUTE
_MOST_PROPOSALS = 20


class PeerPanel:
    def __init__(
        self,
        peers: Sequence[Peer],
        *,
        commitments: Callable[[], Sequence[Commitment]],
        ratings: Callable[[], Sequence[bool]],
        faults: Faults,
    ) -> None:
        self._peers = peers
        self._commitments = commitments
        self._ratings = ratings
        self._faults = faults
        self._elapsed = 0.0
        self._acts: deque[Act] = deque(maxlen=200)
        self._proposals: deque[Candidate] = deque(maxlen=_MOST_PROPOSALS)

    def proposals(self, scene: Scene, levels: Levels) -> Sequence[Candidate]:
        self._elapsed += scene.elapsed - scene.closed
        if self._elapsed >= CONSULT_EVERY:
            self._consult(levels)
        return self._proposals

    def witness(self, act: Act) -> None:
        self._acts.append(act)
        if act.focus in self._proposals:
            self._proposals.remove(act.focus)

    def _consult(self, levels: Levels) -> None:
        view = View(
            elapsed=self._elapsed,
            levels=levels,
            acts=tuple(self._acts),
            commitments=tuple(self._commitments()),
            ratings=tuple(self._ratings()),
        )
        self._elapsed = 0.0
        self._acts.clear()
        for peer in self._peers:
            with self._faults.boundary(f"peer {peer.name}"):
                self._proposals.extend(peer.observe(view))
