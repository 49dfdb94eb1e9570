import pytest

from orrin import Settings
from orrin.core.attention.ignition import Gate, GateState, Trigger
from orrin.values.percepts import Duty, Urge
from orrin.values.workspace import Bid, Broadcast, Candidate
from support.fakes import levels, percept


def focus(salience=0.2, **fields):
    fields = {"kind": "k", "text": "t", "theme": "t", "intensity": 0, "urge": Urge.KEEP} | fields
    return Broadcast(Bid(Candidate(**fields), salience))


CAUSES = {
    Trigger.USER_INPUT: (focus(duty=Duty.REPLY), levels()),
    Trigger.UNCERTAINTY: (Broadcast(), levels(uncertainty=0.9)),
    Trigger.STRONG_SIGNAL: (focus(0.9), levels()),
    Trigger.SPIKE: (Broadcast(), levels(spike=0.4)),
    Trigger.PREDICTION_ERROR: (focus(percepts=(percept(surprise=0.8),)), levels()),
    Trigger.GOAL_DRIFT: (focus(drift=1.0), levels()),
    Trigger.STAGNATION: (Broadcast(), levels(stagnation=0.9)),
}
HABITUATING = [trigger for trigger in CAUSES if trigger is not Trigger.USER_INPUT]


@pytest.fixture
def gate(world):
    return Gate(GateState(), Settings(), world.core.faults)


@pytest.mark.parametrize("trigger", CAUSES)
def test_each_trigger_fires_alone(gate, trigger):
    assert gate.should_think(focus(), levels(), 0) == ()
    assert gate.should_think(*CAUSES[trigger], 0) == (trigger,)


@pytest.mark.parametrize("trigger", HABITUATING)
def test_a_trigger_habituates_without_deafening_the_others(gate, trigger):
    fired = [gate.should_think(*CAUSES[trigger], now) for now in range(30)]
    assert not any(fired[10:])
    other = HABITUATING[HABITUATING.index(trigger) - 1]
    assert gate.should_think(*CAUSES[other], 30) == (other,)


def test_user_input_never_habituates(gate):
    assert all(gate.should_think(*CAUSES[Trigger.USER_INPUT], now) for now in range(200))


def test_triggers_share_one_budget(gate):
    fired = [gate.should_think(*CAUSES[HABITUATING[n % 6]], n * 3600) for n in range(3000)]
    assert sum(map(bool, fired)) < 0.05 * len(fired)


def test_the_floor_breaks_a_silence(make_world):
    world = make_world(max_silent_cycles=10)
    world.run(hours=1)
    status = world.agent.status()
    assert status.ignitions == status.cycles // 10
    assert world.agent.why().triggers == ("periodic floor",)


@pytest.mark.parametrize(("pause", "share"), [(30, 0.03), (1200, 0.3)])
def test_a_long_pause_earns_what_its_cycles_would_have(gate, pause, share):
    fired = []
    for n in range(1000):
        gate.allow_for(pause)
        fired.append(gate.should_think(*CAUSES[Trigger.SPIKE], n * 36_000))
    assert fired.count((Trigger.SPIKE,)) / len(fired) == pytest.approx(share, abs=0.015)
