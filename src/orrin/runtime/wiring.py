"""Builds the loop from the store. It is called at the start, and again after a fault."""

from dataclasses import replace
from random import Random

from orrin.attention.ignition import Gate, GateState
from orrin.attention.workspace import Workspace, WorkspaceState
from orrin.loop.council import Council
from orrin.loop.cycle import Loop
from orrin.loop.execute import Executor
from orrin.loop.idle import Idler
from orrin.loop.inner import Depths, InnerLoop
from orrin.loop.maintain import Maintainer
from orrin.loop.perceive import Perceiver
from orrin.loop.persist import Recorder
from orrin.loop.prepare import Preparer
from orrin.loop.recall import Recaller
from orrin.loop.reward import Rewarder
from orrin.loop.telemetry import Heartbeat, Tally
from orrin.regulation.regulator import Regulator, RegulatorState
from orrin.runtime.services import Services
from orrin.selection.experience import LearnedValues
from orrin.selection.registry import Registry
from orrin.selection.selector import Selector, SelectorState
from orrin.store import Checkpoints

_RATINGS_AUDITED = 20


def build_loop(services: Services, registry: Registry, random: Random) -> Loop:
    core, parts, memories = services.core, services.parts, services.memory.memories
    insight = services.insight
    checkpoints = Checkpoints(core.store)
    tally = checkpoints.restore("tally", Tally)
    regulation = checkpoints.restore("regulator", RegulatorState)
    regulator, values = Regulator(regulation), LearnedValues(core.store)
    depths = checkpoints.restore("depths", Depths)
    selector = Selector(
        checkpoints.restore("selector", SelectorState),
        registry=registry,
        values=values,
        settings=core.settings,
        faults=core.faults,
        random=random,
        is_beyond_mutes=services.cognition.precedents.is_beyond_mutes,
    )
    insight.follow(selector)
    workspace = Workspace(
        checkpoints.restore("workspace", WorkspaceState), core.settings, selector.welcome_of
    )
    council = Council(
        [peer for part in parts for peer in part.peers()],
        commitments=core.commitments,
        ratings=lambda: core.notices.latest_ratings(_RATINGS_AUDITED),
        faults=core.faults,
    )
    explainers = [explainer for part in parts for explainer in part.explainers()]
    core.telemetry.heartbeat = Heartbeat(replace(tally), regulator.levels())
    return Loop(
        store=core.store,
        perceiver=Perceiver(tally, core.inbox, core.clock, core.telemetry),
        recaller=Recaller(memories),
        preparer=Preparer(
            workspace, regulator, council, services.logs.witness, core.settings, core.faults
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
            services.cognition.precedents,
            selector,
            regulator,
            council,
            values,
            insight.lessons,
            workspace.start_afresh,
        ),
        recorder=Recorder(tally, core.store, checkpoints, core.decisions, core.clock),
        maintainer=Maintainer(
            tally=tally,
            store=core.store,
            checkpoints=checkpoints,
            telemetry=core.telemetry,
            settings=core.settings,
            expiring=[table for part in parts for table in part.expiring()],
            set_points=lambda: {s: each.set_point for s, each in regulation.arbiter.states.items()},
            sample=insight.sample,
        ),
        idler=Idler(
            tally=tally,
            store=core.store,
            memories=memories,
            selector=selector,
            regulator=regulator,
            post=core.inbox.post,
            look_around=services.look_around,
        ),
    )
