"""From `say` to a real model behind an OpenAI-compatible server, and back."""

import pytest

from orrin.llm.results import Problem
from orrin.values.origins import MARK
from support.local_model import serving
from support.prompts import ask


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("llama")) as address:
        yield address


def test_a_real_model_is_called_counted_and_checked(make_world, address):
    world = make_world(llm_timeout=100)
    world.agent.llm.use("compatible", "smollm2", address)

    capital = ask(world, text="What is the capital of France?", most_output=40)
    assert "Paris" in capital.text
    assert 0 < capital.usage.output <= 40
    assert not capital.usage.estimated
    story = ask(world, text="Tell a long story about a lighthouse.", most_output=4)
    assert story.problem is Problem.TRUNCATED

    # So small a model seldom cites. Either way the user gets the fact, with its source.
    world.agent.say("My dentist is Dr Lind.")
    world.agent.llm.set_budget(1000)
    reply = world.agent.say("Who is my dentist?")
    call = world.agent.llm.sent()[0]
    assert (call.decision, "Dr Lind" in call.text) == (reply.decision, True)
    assert reply.text.startswith((MARK, "Dr Lind\n“My dentist is Dr Lind.”"))
    assert [source.text for source in reply.sources] == ["My dentist is Dr Lind."]
    assert world.agent.llm.report().spent_today <= 1000
