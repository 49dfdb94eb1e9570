from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError
from orrin.conversation.memory_replies import Answer
from orrin.core.selection import learner, penalties, priors
from orrin.core.selection.learner import Context, Learner
from orrin.values.functions import Effort
from orrin.values.outcomes import Done
from orrin.values.percepts import Duty, Urge
from support.fakes import Arm, nonsense


def trial(world, text="trial", **fields):
    fields = {"intensity": 0.3, "urge": Urge.EXAMINE, "theme": str(world.clock.time())} | fields
    world.run(seconds=1)
    return world.perceive(text, **fields)


def test_the_choice_depends_on_the_context(world):
    def paying_for(word):
        return lambda moment: None if word in moment.focus.text else Done("no use here")

    world.agent.register(Arm("spade", pays=True, action=paying_for("soil")))
    world.agent.register(Arm("oar", pays=True, action=paying_for("water")))
    picks = []
    for text in ["soil", "water"] * 15:
        picks.append(trial(world, text).chosen)
        world.run(minutes=20)
    assert picks[-6:] == ["spade", "oar"] * 3


@given(st.lists(st.tuples(st.integers(0, 200), st.sampled_from("abcde"), st.floats(-1, 1))))
def test_the_learner_agrees_with_the_exact_posterior(experiences):
    model, kept = Learner(), {}
    for step, (key, name, reward) in enumerate(experiences):
        model.learn(key, Context.of({name: 1}), reward)
        kept[key] = (step, name, reward)
    about_a = [(step, reward) for step, name, reward in kept.values() if name == "a"]
    steps, rewards = np.array(about_a).reshape(-1, 2).T
    kernel = learner.PERSISTENCE ** abs(steps[:, None] - steps) + learner.NOISE * np.eye(len(steps))
    exact = learner.PERSISTENCE ** (len(experiences) - steps) @ np.linalg.solve(kernel, rewards)
    assert model.estimate(Context.of({"a": 1})).value == pytest.approx(exact, abs=1e-6)


def test_a_full_learner_stays_accurate():
    model, contexts = Learner(), [Context.of({"shared": 1, str(n): 1}) for n in range(7)]
    for key in range(5000):
        model.learn(key, contexts[key % 7], key % 7 / 7)
    values = [model.estimate(context).value for context in contexts]
    assert values == pytest.approx([n / 7 for n in range(7)], abs=0.08)


@given(st.dictionaries(st.text(max_size=3), st.floats(-5, 5)))
def test_priors_are_bounded(terms):
    assert abs(sum(priors.bounded(terms).values())) <= priors.BOUND + 1e-9


def test_a_function_that_costs_more_is_chosen_less(world):
    slow = Arm("slow", action=lambda _: world.clock.advance(timedelta(seconds=5)))
    wordy = Arm("wordy", action=lambda _: Done("ran", tokens=5000))
    for arm in (slow, wordy, Arm("quick")):
        world.agent.register(arm)
    picks = []
    for _ in range(12):
        picks.append(trial(world).chosen)
        world.run(hours=3)
    assert picks.count("quick") >= 8


@pytest.mark.parametrize(("gate", "is_chosen"), [(True, False), (False, True)])
def test_a_reactive_cycle_damps_effortful_functions(make_world, gate, is_chosen):
    world = make_world(ignition_gate=gate)
    world.agent.register(Arm("plan", effort=Effort.HEAVY))
    assert (trial(world).chosen == "plan") is is_chosen


@pytest.mark.parametrize("breaks", [True, False])
def test_the_rut_breaker_demotes_what_never_pays(make_world, monkeypatch, breaks):
    world = make_world(rut_breaker=breaks)
    monkeypatch.setattr(penalties, "SATED_AFTER", 999)
    world.agent.register(Arm("fidget"))
    assert any(trial(world, nonsense(n)).chosen != "fidget" for n in range(6)) is breaks


def test_a_glut_of_notices_from_one_source_is_devalued_for_a_while(world):
    def is_told(number, source="probe"):
        decision = world.perceive(nonsense(number), intensity=0.85, origin=f"plugin:{source}")
        return decision.chosen == "notify"

    for number in range(30):
        is_told(number)
        world.run(seconds=10)
    assert 6 <= len(world.told()) <= 16
    assert len(world.told()) + len(world.held()) == 30
    assert is_told(40, "other")
    world.run(hours=1)
    assert is_told(41)


def test_only_functions_that_discharge_an_obligation_are_eligible(world):
    world.agent.register(Arm("tempting", pays=True))
    decision = world.perceive(duty=Duty.ALERT, intensity=1.0)
    assert [score.function for score in decision.scores] == ["notify"]


def test_a_message_that_cannot_be_dealt_with_still_gets_a_reply(world, monkeypatch):
    monkeypatch.setattr(Answer, "__call__", lambda *_: 1 / 0)
    assert "went wrong" in world.agent.say("Who is my dentist?").text
    assert world.agent.status().waiting == 0


def test_a_name_is_registered_once(world):
    with pytest.raises(InputError, match="already registered"):
        world.agent.register(Arm("notify"))
