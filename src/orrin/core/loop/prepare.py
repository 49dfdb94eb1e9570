"""Stage 3: subsystems propose, and one candidate wins."""

from collections.abc import Callable

from orrin.base.settings import Settings
from orrin.core.attention.workspace import Workspace
from orrin.core.faults import Faults
from orrin.core.loop.perceive import Scene
from orrin.core.peers.panel import PeerPanel
from orrin.core.regulation.regulator import Regulator, proposals
from orrin.values.regulation import Levels
from orrin.values.workspace import Broadcast, Candidate


class Preparer:
    def __init__(
        self,
        workspace: Workspace,
        regulator: Regulator,
        panel: PeerPanel,
        witness: Callable[[Scene], None],
        settings: Settings,
        faults: Faults,
    ) -> None:
        self._workspace = workspace
        self._regulator = regulator
        self._panel = panel
        self._witness = witness
        self._settings = settings
        self._faults = faults
        self.last_focus: Candidate | None = None

    def prepare(self, scene: Scene) -> tuple[Broadcast, Levels]:
        if scene.arrivals or scene.closed:
            with self._faults.boundary("causal model"):
                self._witness(scene)
        levels = self._regulator.update(scene.elapsed, scene.arrivals, scene.host)
        proposed = [*proposals(levels), *self._panel.proposals(scene, levels)]
        broadcast = self._workspace.compete(scene.percepts, proposed, scene.time)
        self.last_focus = broadcast.focus
        if broadcast.focus and self._settings.workspace_writeback:
            with self._faults.boundary("coupling workspace_writeback"):
                self._regulator.write_back(self._workspace.write_back(broadcast.focus, scene.time))
        return broadcast, levels
