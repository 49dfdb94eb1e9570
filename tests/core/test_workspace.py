from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import Settings
from orrin.core.attention import workspace as module
from orrin.core.attention.binding import MOST_SITUATIONS
from orrin.core.attention.workspace import Workspace, WorkspaceState
from orrin.values.percepts import Duty
from support.fakes import percept


@pytest.fixture
def workspace():
    return Workspace(WorkspaceState(), Settings())


def winner(workspace, *percepts, now=0.0):
    focus = workspace.compete(percepts, [], now).focus
    return focus and focus.text


def test_the_most_salient_wins(workspace):
    assert (
        winner(workspace, percept("dim", intensity=0.3), percept("loud", intensity=0.8)) == "loud"
    )


def test_obligations_go_first_and_in_order(workspace):
    first, second = (percept(text, duty=Duty.REPLY) for text in ("first", "second"))
    assert winner(workspace, percept("loud", intensity=1, time=-9999), first, second) == "first"


@pytest.mark.parametrize(("hysteresis", "changes"), [(module.HYSTERESIS, 0), (0, 9)])
def test_hysteresis_keeps_the_focus_from_flickering(workspace, monkeypatch, hysteresis, changes):
    monkeypatch.setattr(module, "HYSTERESIS", hysteresis)
    monkeypatch.setattr(module, "HABITUATION", 0)
    winners = [
        winner(
            workspace, percept("a", intensity=0.3 + 0.02 * (-1) ** n), percept("b", intensity=0.3)
        )
        for n in range(10)
    ]
    assert sum(a != b for a, b in pairwise(winners)) == changes


def test_repeats_fade_and_recover_with_time(workspace):
    def repeat(now):
        return winner(workspace, percept("saved", intensity=0.3, time=now), now=now)

    assert repeat(0) == "saved"
    assert [repeat(now) for now in range(1, 8)][-1] is None
    assert repeat(6 * 3600) == "saved"


def test_a_loser_that_matters_gets_its_turn(workspace):
    patient = percept("patient", intensity=0.4)
    winners = [
        winner(workspace, patient, percept(f"loud {now}", intensity=0.9, time=now), now=now)
        for now in range(70)
    ]
    assert winners[0] != "patient"
    assert "patient" in winners


def test_a_percept_that_matters_never_fades(workspace):
    assert all(winner(workspace, percept("again", intensity=0.6)) for _ in range(50))


def test_binding_needs_a_shared_entity_and_time(workspace):
    def parts(**second):
        pair = percept("a", entities=("x",)), percept("b", **{"entities": ("x",)} | second)
        return len(Workspace(WorkspaceState(), Settings()).compete(pair, [], 0).focus.percepts)

    assert (parts(), parts(entities=("y",)), parts(time=3600)) == (2, 1, 1)


def test_a_situation_competes_with_its_fragments_and_can_lose(workspace):
    pair = [percept(text, intensity=0.4, entities=("x",)) for text in "ab"]
    broadcast = workspace.compete([*pair, percept("loud", intensity=0.9)], [], 0)
    assert broadcast.focus.text == "loud"
    assert [bid.candidate.text for bid in broadcast.rivals] == ["a\nb", "a", "b"]


@given(st.lists(st.tuples(st.floats(0.35, 1), st.sets(st.sampled_from("abcdefgh"), max_size=3))))
def test_everything_that_matters_wins_exactly_once(specs):
    workspace, won = Workspace(WorkspaceState(), Settings()), []
    waiting = [percept("p", intensity=i, entities=tuple(sorted(e))) for i, e in specs]
    expected = sorted(each.id for each in waiting)
    while waiting:
        broadcast = workspace.compete(waiting, [], 0)
        assert sum(len(b.candidate.percepts) > 1 for b in broadcast.rivals) <= MOST_SITUATIONS
        won += [each.id for each in broadcast.focus.percepts]
        waiting = [each for each in waiting if each.id not in won]
    assert sorted(won) == expected


def test_errors_that_come_together_are_one_notice(world):
    (notice,) = world.logs("ERROR disk on fire", "ERROR queue worker lost its lock")
    assert "disk on fire" in notice.text
    assert "lost its lock" in notice.text


@pytest.mark.parametrize("entities", [(), ("one cause",)])
def test_800_events_at_once_are_one_notice(world, entities):
    now = world.clock.time()
    with world.core.store.transaction():
        for number in range(800):
            world.core.inbox.post(percept(f"s{number}", intensity=0.7, time=now, entities=entities))
    world.agent.settle()
    (text,) = world.told()
    assert text.endswith("and 795 more: 800 at once")
    assert [held.splitlines()[0] for held in world.held()] == ["Also part of notice 1:"]
