"""Each flag changes behaviour, and a coupling that raises is skipped and counted."""

import pytest

from orrin.core.attention import ignition
from orrin.core.attention.workspace import Workspace
from orrin.core.selection import priors
from orrin.values.percepts import Urge
from support.fakes import nonsense, percept


def post_together(world, *percepts):
    for each in percepts:
        world.core.inbox.post(each)
    before = max((thought.decision for thought in world.agent.thoughts()), default=0)
    world.agent.settle()
    return world.agent.why(world.agent.thoughts(after=before)[0].decision)


def near_tie(world):
    now = world.clock.time()
    return post_together(
        world,
        percept("tell", intensity=0.56, time=now),
        percept("keep", intensity=0.54, time=now),
    )


def test_without_the_gate_every_cycle_deliberates(make_world):
    world = make_world(ignition_gate=False)
    world.run(minutes=30)
    assert world.agent.status().ignitions == world.agent.status().cycles


@pytest.mark.parametrize(("flag", "always"), [(True, True), (False, False)])
def test_the_workspace_prior_steers_the_pick(make_world, flag, always):
    world = make_world(workspace_prior=flag)
    picks = {world.perceive(nonsense(n), intensity=0.4).chosen for n in range(8)}
    assert (picks == {"hold"}) is always


@pytest.mark.parametrize(("flag", "triggers"), [(True, ("conflict",)), (False, ())])
def test_a_near_tie_between_incompatible_candidates_recruits(make_world, flag, triggers):
    assert near_tie(make_world(conflict_recruit=flag)).triggers == triggers


def test_a_near_tie_between_compatible_candidates_does_not(world):
    pair = (percept(text, intensity=0.3, time=world.clock.time(), urge=Urge.KEEP) for text in "ab")
    assert post_together(world, *pair).triggers == ()


@pytest.mark.parametrize(
    ("flag", "wait", "expected"), [(True, 1, "related"), (False, 1, "other"), (True, 600, "other")]
)
def test_writeback_primes_the_winners_theme_for_a_while(make_world, flag, wait, expected):
    world = make_world(workspace_writeback=flag)
    world.perceive("first", entities=("db",))
    world.run(seconds=wait)
    now = world.clock.time()
    decision = post_together(
        world,
        percept("other", intensity=0.42, time=now),
        percept("related", intensity=0.40, time=now, entities=("db",)),
    )
    assert decision.winner.text == expected


def test_writeback_nudges_signals(make_world):
    def uncertainty(flag):
        world = make_world(workspace_writeback=flag)
        world.logs("ERROR disk on fire")
        world.run(seconds=1)
        return world.agent.status().signals["uncertainty"]

    assert uncertainty(True) > uncertainty(False) + 0.05


@pytest.mark.parametrize(
    ("owner", "name", "flag"),
    [
        (ignition.Gate, "_fire", "ignition_gate"),
        (priors, "workspace", "workspace_prior"),
        (ignition, "_in_conflict", "conflict_recruit"),
        (Workspace, "write_back", "workspace_writeback"),
    ],
)
def test_a_coupling_that_raises_is_skipped_and_counted(world, monkeypatch, owner, name, flag):
    monkeypatch.setattr(owner, name, lambda *_: 1 / 0)
    assert not near_tie(world).failed
    status = world.agent.status()
    assert status.waiting == 0
    assert [fault.where for fault in status.faults] == [f"coupling {flag}"]
