import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base.clock import DAY
from orrin.core.regulation.signals import ECHO_CAP, SET_POINT_RANGE, Arbiter
from orrin.values.functions import Effort
from orrin.values.percepts import Urge
from orrin.values.regulation import Nudge, Signal
from support.fakes import Arm, nonsense

nudges = st.lists(st.builds(Nudge, st.sampled_from(Signal), st.floats(-9, 9), st.just("")))
histories = st.lists(st.tuples(nudges, st.floats(0, DAY)), max_size=20)


@given(histories)
def test_signals_stay_in_range_and_come_back(history):
    arbiter = Arbiter()
    for proposed, elapsed in history:
        arbiter.commit(proposed)
        arbiter.relax(elapsed)
        assert all(0 <= state.value <= 1 for state in arbiter.states.values())
    arbiter.relax(DAY)
    assert all(state.value <= SET_POINT_RANGE[1] + 1e-6 for state in arbiter.states.values())


@given(histories)
def test_writeback_is_capped_decays_and_never_reaches_a_set_point(history):
    arbiter = Arbiter()
    for proposed, elapsed in history:
        arbiter.write_back(proposed)
        assert all(abs(s.value - 0.1) <= ECHO_CAP + 1e-9 for s in arbiter.states.values())
        arbiter.relax(elapsed)
    arbiter.relax(DAY)
    for state in arbiter.states.values():
        assert (state.set_point, state.value) == (0.1, pytest.approx(0.1))


def test_set_points_adapt_slowly():
    arbiter, seen = Arbiter(), []
    for _ in range(24 * 60):
        arbiter.commit([Nudge(Signal.STRAIN, 0.3, "")])
        arbiter.relax(60)
        seen.append(arbiter.states[Signal.STRAIN].set_point)
    assert seen[60] < 0.11 < 0.15 < seen[-1]


def test_heavy_work_builds_a_demand_for_rest_which_rest_relieves(make_world):
    world = make_world(ignition_gate=False)
    world.agent.register(Arm("toil", effort=Effort.HEAVY, pays=True))
    for number in range(4):
        world.perceive(nonsense(number), intensity=0.34, urge=Urge.EXAMINE)
    world.run(seconds=3)
    assert "Easing off after a run of heavy work" in world.thoughts()
    assert world.agent.status().demands["rest"] < 0.2


def test_the_pace_is_quick_after_an_event_and_stretches_when_quiet(world):
    def cycles_in(**span):
        before = world.agent.status().cycles
        world.run(**span)
        return world.agent.status().cycles - before

    world.run(minutes=10)
    assert cycles_in(minutes=10) == 20
    world.agent.say("My locker is number 12")
    assert cycles_in(seconds=5) == 5
