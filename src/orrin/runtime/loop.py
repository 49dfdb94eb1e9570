"""Builds the loop from the store. It is called at the start, and again after a fault."""

from dataclasses import replace
from random import Random

from orrin.base.store import Checkpoints
from orrin.core.attention.ignition import Gate, GateState
from orrin.core.attention.workspace import Workspace, WorkspaceState
from orrin.core.context import Core
from orrin.core.loop.cycle import Loop
from orrin.core.loop.execute import Executor
from orrin.core.loop.idle import Idler
from orrin.core.loop.inner import Depths, InnerLoop
from orrin.core.loop.maintain import Maintainer
from orrin.core.loop.perceive import Perceiver
from orrin.core.loop.persist import Recorder
from orrin.core.loop.prepare import Preparer
from orrin.core.loop.recall import Recaller
from orrin.core.loop.reward import Rewarder
from orrin.core.peers.panel import PeerPanel
from orrin.core.regulation.regulator import Regulator, RegulatorState
from orrin.core.selection.experience import LearnedValues
from orrin.core.selection.selector import Selector, SelectorState
from orrin.core.telemetry import Heartbeat, Tally
from orrin.dashboard.wiring import DashboardFeature
from orrin.memory.wiring import MemoryFeature
from orrin.senses.logs.wiring import LogsFeature

_RATINGS_AUDITED = 20


def build_loop(core: Core, random: Random) -> Loop:
    features, dashboard = core.features.values(), core.feature(DashboardFeature)
    checkpoints = Checkpoints(core.store)
    tally = checkpoints.restore("tally", Tally)
    regulation = checkpoints.restore("regulator", RegulatorState)
    regulator, values = Regulator(regulation), LearnedValues(core.store)
    depths = checkpoints.restore("depths", Depths)
    selector = Selector(
        checkpoints.restore("selector", SelectorState),
        registry=core.registry,
        values=values,
        settings=core.settings,
        faults=core.faults,
        random=random,
        precedents=core.precedents,
    )
    dashboard.follow(selector)
    workspace = Workspace(
        checkpoints.restore("workspace", WorkspaceState), core.settings, selector.welcome_of
    )
    panel = PeerPanel(
        [peer for each in features for peer in each.peers()],
        commitments=core.commitments,
        ratings=lambda: core.notices.latest_ratings(_RATINGS_AUDITED),
        faults=core.faults,
    )
    explainers = [explainer for each in features for explainer in each.explainers()]
    core.telemetry.heartbeat = Heartbeat(replace(tally), regulator.levels())
    return Loop(
        store=core.store,
        perceiver=Perceiver(tally, core.inbox, core.clock, core.telemetry),
        recaller=_recaller(core),
        preparer=Preparer(
            workspace,
            regulator,
            panel,
            core.feature(LogsFeature).witness,
            core.settings,
            core.faults,
        ),
        gate=Gate(checkpoints.restore("gate", GateState), core.settings, core.faults),
        inner_loop=InnerLoop(
            depths, explainers if core.settings.inner_loop else [], core.faults, random
        ),
        selector=selector,
        executor=Executor(core.store, core.inbox, core.clock, core.faults),
        rewarder=Rewarder(
            core.ledger,
            core.decisions,
            core.precedents,
            selector,
            regulator,
            panel,
            values,
            dashboard.lessons,
            workspace.start_afresh,
        ),
        recorder=Recorder(
            tally, core.store, checkpoints, core.decisions, core.precedents, core.clock
        ),
        maintainer=Maintainer(
            tally=tally,
            store=core.store,
            checkpoints=checkpoints,
            telemetry=core.telemetry,
            settings=core.settings,
            expiring=[table for each in features for table in each.expiring()],
            set_points=lambda: {s: each.set_point for s, each in regulation.arbiter.states.items()},
            sample=dashboard.sample,
        ),
        idler=Idler(
            tally=tally,
            store=core.store,
            consolidate=core.feature(MemoryFeature).memories.consolidate,
            selector=selector,
            regulator=regulator,
            post=core.inbox.post,
            rescan=core.rescan,
        ),
    )


def _recaller(core: Core) -> Recaller:
    """With nobody to talk to, as in a replay, Orrin has been told nothing to recall."""
    if "conversation" not in core.features:
        return Recaller(lambda _percept, _cue: [])
    from orrin.conversation.wiring import ConversationFeature  # slow to import
    from orrin.two_way.wiring import TwoWayFeature

    privacy = core.feature(TwoWayFeature).privacy
    return Recaller(privacy.screening(core.feature(ConversationFeature).recall_for))
