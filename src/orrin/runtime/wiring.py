"""Builds each worker from the store. It is called at the start, and again after a fault."""

from collections.abc import Callable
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
from orrin.memory.daemon import MemoryDaemon
from orrin.perception.files.sensor import FolderSensor
from orrin.perception.host.sensor import HostSensor
from orrin.perception.logs.sensor import LogSensor
from orrin.regulation.regulator import Regulator, RegulatorState
from orrin.runtime import builtins
from orrin.runtime.services import Services
from orrin.runtime.slots import Slot
from orrin.selection.experience import LearnedValues
from orrin.selection.registry import Registry
from orrin.selection.selector import Selector, SelectorState
from orrin.store import Checkpoints
from orrin.worker import Worker

_RATINGS_AUDITED = 20


def slots(s: Services, registry: Registry, random: Random) -> dict[str, Slot]:
    """In the order that the virtual-clock driver steps them: sensors first, the loop last."""
    builders: dict[str, Callable[[], Worker]] = {}
    if probe := s.probe:
        builders["host"] = lambda: HostSensor(
            store=s.store,
            clock=s.clock,
            probe=probe,
            post=s.inbox.post,
            publish=s.telemetry.publish_host,
        )
    builders |= {
        "folders": lambda: _folder_sensor(s),
        "logs": lambda: _log_sensor(s),
        "memory": lambda: _memory_daemon(s),
        "jobs": lambda: s.jobs,
        "loop": lambda: _loop(s, registry, random),
    }
    return {name: Slot(name, s.bells[name], build) for name, build in builders.items()}


def _folder_sensor(s: Services) -> FolderSensor:
    return FolderSensor(
        store=s.store,
        clock=s.clock,
        faults=s.faults,
        watches=s.watches,
        troubles=s.troubles,
        hints=s.file_hints,
        post=s.inbox.post,
        subscribe=s.notifier.subscribe,
    )


def _log_sensor(s: Services) -> LogSensor:
    return LogSensor(
        store=s.store,
        clock=s.clock,
        faults=s.faults,
        shelf=s.logs,
        troubles=s.troubles,
        hints=s.log_hints,
        post=s.inbox.post,
    )


def _memory_daemon(s: Services) -> MemoryDaemon:
    return MemoryDaemon(
        store=s.store,
        clock=s.clock,
        library=s.library,
        memories=s.memories,
        post=s.inbox.post,
        report_trouble=s.troubles.update,
        is_paused=lambda: bool(s.telemetry.host.paused),
    )


def _loop(s: Services, registry: Registry, random: Random) -> Loop:
    checkpoints = Checkpoints(s.store)
    tally = checkpoints.restore("tally", Tally)
    regulator = Regulator(checkpoints.restore("regulator", RegulatorState))
    workspace = Workspace(checkpoints.restore("workspace", WorkspaceState))
    depths = checkpoints.restore("depths", Depths)
    selector = Selector(
        checkpoints.restore("selector", SelectorState),
        registry=registry,
        values=LearnedValues(s.store),
        settings=s.settings,
        faults=s.faults,
        random=random,
    )
    council = Council(
        builtins.peers(),
        commitments=lambda: builtins.commitments(s),
        ratings=lambda: s.notices.latest_ratings(_RATINGS_AUDITED),
        faults=s.faults,
    )
    s.telemetry.heartbeat = Heartbeat(replace(tally), regulator.levels())
    return Loop(
        store=s.store,
        perceiver=Perceiver(tally, s.inbox, s.clock, s.telemetry),
        recaller=Recaller(s.memories),
        preparer=Preparer(workspace, regulator, council, s.settings, s.faults),
        gate=Gate(checkpoints.restore("gate", GateState), s.settings, s.faults),
        inner_loop=InnerLoop(depths, builtins.explainers(s), s.faults, random),
        selector=selector,
        executor=Executor(s.store, s.inbox, s.clock, s.faults),
        rewarder=Rewarder(s.ledger, s.decisions, selector, regulator, council),
        recorder=Recorder(tally, s.store, checkpoints, s.decisions, s.clock),
        maintainer=Maintainer(
            tally=tally,
            store=s.store,
            checkpoints=checkpoints,
            telemetry=s.telemetry,
            settings=s.settings,
            expiring=(s.decisions, s.ledger, s.notices, s.replies, s.memories, s.logs, s.faults),
        ),
        idler=Idler(
            tally=tally,
            store=s.store,
            memories=s.memories,
            selector=selector,
            regulator=regulator,
            post=s.inbox.post,
            look_around=s.look_around,
        ),
    )
