"""Composed answers, and how they compete with quoted ones."""

import pytest

from orrin.base.errors import NotFoundError
from orrin.values.origins import MARK
from support.fakes import nonsense
from support.providers import citing

QUESTION = "When does the lease end?"
QUOTED = "“The lease ends on 30 September.” (lease.md, line 1, "


@pytest.fixture
def world(world, provider):
    world.write("lease.md", "The lease ends on 30 September.")
    world.agent.settle()
    provider.say(citing("30 September", "Your lease ends on 30 September"))
    return world


def chosen(world, reply):
    return world.agent.why(reply.decision).chosen


def quiz(world, provider, rounds, start=0, reply="It is {} [1].", **options):
    """Ask new questions, an hour apart, and say of each whether the LLM was asked."""
    asked = []
    for number in range(start, start + rounds):
        thing, *place = nonsense(number, 4).split()
        world.agent.remember(f"The {thing} is in {' '.join(place)}.")
        provider.say(reply.format(f"in {' '.join(place)}"), **options)
        asked.append(chosen(world, world.agent.say(f"Where is the {thing}?")) == "ask_llm")
        world.clock.sleep(3600)
    return asked


def test_an_answer_is_composed_marked_cited_and_paid_for_once(world, provider):
    reply = world.agent.say(QUESTION)
    mark, answer, source = reply.text.splitlines()
    assert (mark, answer) == (f"{MARK} (default):", "Your lease ends on 30 September [1].")
    assert source.startswith(f"[1] {QUOTED}")
    assert [memory.text for memory in reply.sources] == ["The lease ends on 30 September."]
    decision = world.agent.why(reply.decision)
    assert [score.function for score in decision.scores] == ["ask_llm", "do_without_llm"]
    assert [credit.amount for credit in decision.credits] == [0.3]
    assert world.agent.why().reward == 0
    assert world.agent.why(world.agent.say(QUESTION).decision).credits == ()
    assert world.agent.feed.now().turns[0].said == QUESTION
    assert world.agent.status().llm_calls == len(provider.requests) == 2
    assert str(world.notes) not in provider.heard()


def test_it_answers_what_quoting_cannot(world, provider, make_world):
    question = "When must I move out, going by the lease?"
    plain = make_world()
    plain.agent.remember("The lease ends on 30 September.")
    assert plain.agent.say(question).text == "I don't know."
    assert "30 September [1]" in world.agent.say(question).text


def test_what_it_writes_is_never_remembered_or_sent_back(world, provider):
    memories = world.agent.status().memories
    world.agent.say(QUESTION)
    world.run(hours=1)
    world.agent.say(QUESTION)
    assert world.agent.status().memories == memories
    assert "Your lease" not in provider.heard()


def test_with_nothing_recalled_nothing_is_asked(world, provider):
    assert world.agent.say("Who is Zorblax?").text == "I don't know."
    assert provider.requests == []


@pytest.mark.parametrize(
    ("arrange", "credit"),
    [
        (lambda p: p.say("Your lease ends on 31 October [1]."), -0.3),
        (lambda p: p.say("Your lease ends on 30 September."), -0.3),
        (lambda p: p.say("Your lease ends on 30 September [1].", stop="truncated"), -0.3),
        (lambda p: p.say("NOT FOUND."), 0),
        (lambda p: p.fail(500, "The lease ends never"), 0),
        (lambda p: p.close(), 0),
    ],
)
def test_after_any_failure_the_answer_is_the_quoted_one(world, provider, arrange, credit):
    arrange(provider)
    reply = world.agent.say(QUESTION)
    assert reply.text.startswith(f"on 30 September\n{QUOTED}")
    assert (len(reply.text.splitlines()), len(reply.sources)) == (2, 1)
    assert sum(each.amount for each in world.agent.why(reply.decision).credits) == credit


def test_a_model_that_answers_well_goes_on_being_asked(world, provider):
    assert quiz(world, provider, 8) == [True] * 8


def test_a_model_that_keeps_inventing_is_dropped_and_a_new_one_is_tried(world, provider):
    asked = quiz(world, provider, 8, reply="It is in Paris [1].")
    assert asked[0]
    assert not any(asked[3:])
    world.agent.llm.use("compatible", "better", provider.url)
    assert quiz(world, provider, 2, start=8) == [True, True]


def test_where_quoting_does_as_well_a_costly_model_is_dropped_for_its_cost(connect, provider):
    def calls_after_trials(spent, **settings):
        return sum(quiz(connect(**settings), provider, 18, spent=spent)[12:])

    assert calls_after_trials((750, 40)) == 0
    assert calls_after_trials((750, 40), cost_prediction=False) >= 3
    assert calls_after_trials((60, 10)) >= 1


def test_an_outage_pauses_it_and_is_not_held_against_the_model(world, provider):
    provider.fail(503)
    assert [chosen(world, world.agent.say(QUESTION)) for _ in range(5)][3:] == ["answer"] * 2
    world.clock.sleep(3 * 3600)
    assert quiz(world, provider, 3) == [True] * 3


def test_ratings_stop_it_and_bring_it_back(world, provider):
    with pytest.raises(NotFoundError):
        world.agent.llm.rate(useful=False)
    quiz(world, provider, 3)
    disliked = world.agent.llm.rate(useful=False)
    world.restart()
    assert quiz(world, provider, 3, start=3) == [False] * 3
    world.agent.llm.rate(disliked, useful=True)
    assert quiz(world, provider, 1, start=6) == [True]


def test_over_budget_it_is_no_arm(world, provider):
    world.agent.llm.set_budget(300)
    assert chosen(world, world.agent.say(QUESTION)) == "answer"
    assert provider.requests == []


def test_forgetting_reaches_what_was_sent_and_what_came_back(world, provider):
    world.agent.say("My locksmith is Quillfeather Ombrosa.")
    provider.say(citing("Ombrosa", "Ombrosa is the locksmith"))
    assert MARK in world.agent.say("Who is my locksmith?").text
    world.agent.forget("Quillfeather")
    assert "[forgotten]" in world.agent.llm.sent()[0].text
    assert b"ombrosa" not in world.stored_bytes().lower()


def test_what_is_forgotten_while_the_keychain_is_locked_is_not_sent(world, provider, keychain):
    def forget_meanwhile(*_):
        keychain.get_password = lambda *_: None
        world.agent.forget("30 September")

    keychain.get_password = forget_meanwhile
    assert "September" not in world.agent.say(QUESTION).text
    assert provider.requests == []


def test_an_idle_week_makes_no_call(connect, provider):
    world = connect(idle_sleep=3600)
    world.write("lease.md", "The lease ends on 30 September.")
    world.agent.say("The boiler was serviced in May.")
    world.run(days=7)
    assert world.agent.status().cycles > 7 * 24
    assert provider.requests == []


@pytest.mark.parametrize("is_local", [True, False])
def test_a_rating_pays_the_local_arm_only_if_its_words_were_the_reply(world, provider, is_local):
    if is_local:
        provider.say("NOT FOUND")
    reply = world.agent.say(QUESTION)
    assert (QUOTED in reply.text, MARK in reply.text) == (True, not is_local)
    drafted = next(
        each
        for each in map(world.agent.why, range(reply.decision, 0, -1))
        if each.chosen.startswith("answer")
    )
    for useful in (False, True):
        world.agent.rate_reply(useful=useful)
        paid = [credit.amount > 0 for credit in world.agent.why(drafted.id).credits]
        assert paid == [useful] * is_local
