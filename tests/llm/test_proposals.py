"""Requests that the grammar missed."""

import json

import pytest

from orrin.values.origins import MARK

REQUEST = "Turn on the porch light on Thursday evening, for the bins"
BINS = {"kind": "reminder", "text": "to put the bins out", "when": "Thursday at 7pm"}


def propose(world, provider, goal=BINS, request=REQUEST):
    provider.say(f"```json\n{json.dumps(goal)}\n```")
    return world.agent.say(request)


def test_a_goal_is_set_only_once_the_user_agrees(world, provider):
    proposal = propose(world, provider)
    assert proposal.text.startswith(MARK)
    assert "Shall I remind you to put the bins out" in proposal.text
    assert world.agent.goals.all() == []
    world.restart(minutes=1)
    assert world.agent.say("Yes please").text.startswith("I'll remind you to put the bins out")
    assert [credit.amount for credit in world.agent.why(proposal.decision).credits] == [0.3]
    world.agent.say("yes")
    (goal,) = world.agent.goals.all()
    assert f"{goal.next:%a %H:%M}" == "Thu 19:00"
    assert provider.requests[0].text == REQUEST


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda world: world.agent.say("no thanks"),
        lambda world: world.agent.say("The car is blue."),
        lambda world: world.run(minutes=11),
    ],
)
def test_a_later_yes_sets_nothing(world, provider, meanwhile):
    propose(world, provider)
    meanwhile(world)
    world.agent.say("yes")
    assert world.agent.goals.all() == []


@pytest.mark.parametrize(
    "goal",
    [
        {"kind": "none"},
        {"kind": "shell", "text": "rm"},
        {"kind": "rule test", "text": "anything"},
        BINS | {"when": "whenever"},
        BINS | {"text": 7},
        {"kind": "expectation", "path": "/", "when": "every day at 9am"},
        "Certainly!",
    ],
)
def test_anything_but_a_sound_goal_leaves_the_refusal(world, provider, goal):
    assert propose(world, provider, goal).text.startswith("I can't do that.")
    world.agent.say("yes")
    assert world.agent.goals.all() == []


def test_a_proposal_alone_watches_no_new_path(world, provider, tmp_path):
    log = tmp_path / "other.log"
    world.append("INFO started", to=log)
    goal = {"kind": "mention", "text": "panic", "path": str(log)}
    assert MARK in propose(world, provider, goal, f"Please holler on any panic in {log}").text
    assert str(log) not in world.features.files.watches.roots()
    world.agent.say("ok")
    assert str(log) in world.features.files.watches.roots()


def test_what_the_grammar_knows_is_never_sent(world, provider):
    for message in ("Remind me in 5 minutes to stretch", "help", "The car is blue.", "thanks"):
        world.agent.say(message)
    assert provider.requests == []


def test_it_may_map_a_request_to_an_operation_which_the_user_confirms(world, provider):
    mapped = {"kind": "operation", "text": "self.activity"}
    assert "Shall I say what I am doing?" in propose(world, provider, mapped).text
    assert "self.activity" in provider.requests[0].raw
    assert world.agent.say("yes").text.startswith("I am watching")
    assert world.agent.say(REQUEST).intent == "self"
    assert len(provider.requests) == 1


@pytest.mark.parametrize("name", ["forget", "shell"])
def test_it_may_not_map_a_request_to_forgetting_or_to_what_is_not_declared(world, provider, name):
    reply = propose(world, provider, {"kind": "operation", "text": name})
    assert reply.text.startswith("I can't do that.")
