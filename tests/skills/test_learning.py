"""Writing a skill from examples, alone or with an LLM."""

import pytest

from orrin import SkillError
from support.providers import FakeProvider

NAMES = ["Ada Byron", "Bo Li", "Cy Wu", "Di Ng", "Ed Roth", "Flo Kay"]
SURNAMES = [([name], name.split()[1]) for name in NAMES]
GOOD = "```python\ndef run(name):\n    return name.split()[-1]\n```"


def test_three_examples_are_all_used_and_make_a_skill(world):
    version = world.agent.learn_skill("surname", SURNAMES[:3]).current
    assert (version.check.examples, version.check.unseen) == (3, 0)
    assert world.agent.run_skill("surname", "Grace Hopper") == "Hopper"


def test_repeated_examples_make_a_table_that_refuses_other_keys(world):
    world.agent.learn_skill("code", [(["red"], "7"), (["blue"], "2"), (["red"], "7")])
    assert world.agent.run_skill("code", "Blue") == "2"
    with pytest.raises(SkillError, match="unlike the examples"):
        world.agent.run_skill("code", "green")


def test_rows_unlike_the_examples_do_not_retire_a_skill(world):
    world.agent.learn_skill("amount", [([f"took {n}ms"], str(n)) for n in (5, 17, 240)])
    for _ in range(10):
        with pytest.raises(SkillError, match="unlike the examples"):
            world.agent.run_skill("amount", "idle")
    assert world.agent.run_skill("amount", "took 9ms") == "9"


def test_with_more_some_are_kept_from_the_writer(world):
    assert world.agent.learn_skill("surname", SURNAMES).current.check.unseen == 2


def test_an_example_that_was_kept_back_and_mattered_is_learned_from(world):
    examples = [*SURNAMES[:2], (["Cy de Wu"], "Wu"), *SURNAMES[3:5], (["gus roe"], "Roe")]
    world.agent.learn_skill("surname", examples)
    assert world.agent.run_skill("surname", "al van dyke") == "Dyke"


def test_it_asks_where_rival_programs_disagree(world):
    others = [["Gus Roe"], ["Mary Ann Evans"]]
    (question,) = world.agent.skills.learn("surname", SURNAMES[:3], others=others).current.questions
    assert question.inputs == ("Mary Ann Evans",)
    assert "Evans" in question.outputs


def test_it_finds_the_odd_row_among_many(world):
    others = [*([f"Gus {'e' * n}".title()] for n in range(1, 400)), ["Mary Ann Evans"]]
    (question,) = world.agent.skills.questions("surname", SURNAMES[:3], others)
    assert (question.inputs, world.agent.skills.all()) == (("Mary Ann Evans",), [])


def test_it_does_not_ask_what_an_example_that_was_kept_back_settles(world):
    examples = [*SURNAMES[:5], (["Al Bo Cole"], "Cole")]
    version = world.agent.skills.learn("surname", examples, others=[["Mary Ann Evans"]]).current
    assert (version.check.unseen, version.questions) == (2, ())


@pytest.fixture
def provider():
    with FakeProvider() as provider:
        yield provider


@pytest.fixture
def agent(make_world, provider):
    return make_world(llm_provider="compatible", llm_base_url=provider.url).agent


def say_in_turn(provider, *replies):
    left = iter(replies)
    provider.say(lambda _: next(left))


def test_a_draft_is_repaired_until_it_passes_what_it_was_not_shown(agent, provider):
    shown = {name: surname for place, ([name], surname) in enumerate(SURNAMES) if place % 3 != 2}
    unfit, memorised = "import socket", f"def run(name): return {shown!r}.get(name, '')"
    say_in_turn(provider, unfit, memorised, f"Here it is.\n{GOOD}")
    version = agent.skills.draft("surname", "The last word", SURNAMES).current
    first, second, third = map(str, provider.requests)
    assert "Cy Wu" not in first
    assert "imports socket" in second
    assert "Cy Wu" in third
    assert "Flo Kay" not in first + second + third
    assert (version.author, version.check.unseen) == ("drafted by an LLM", 1)
    assert agent.run_skill("surname", "Grace Hopper") == "Hopper"


def test_repairs_are_bounded_and_listing_the_answers_does_not_pass(agent, provider):
    answers = {name: surname for [name], surname in SURNAMES[:3]}
    provider.say(f"def run(name): return {answers!r}[name]")
    with pytest.raises(SkillError, match="lists the examples"):
        agent.skills.draft("surname", "The last word", SURNAMES[:3])
    assert (len(provider.requests), agent.skills.all()) == (3, [])


def test_an_example_with_a_secret_is_not_sent(agent, provider):
    say_in_turn(provider, "def run(x): return x.split()[-1] if x.istitle() else ''", GOOD)
    agent.skills.draft(
        "last", "The last word", [*SURNAMES[:2], (["password: hunter22"], "hunter22")]
    )
    assert len(provider.requests) == 2
    assert "hunter22" not in str(provider.requests)


def test_with_no_llm_drafting_says_so(world):
    with pytest.raises(SkillError, match="the LLM drafted nothing"):
        world.agent.skills.draft("surname", "The last word", SURNAMES)
