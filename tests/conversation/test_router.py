from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base.text.words import words
from orrin.conversation import classifier, reading
from orrin.conversation.classifier import Examples, cached_fit, fit, softmax
from orrin.conversation.cues import cues
from orrin.conversation.pronouns import Referents
from orrin.conversation.wording import picked, to_forget
from orrin.values.intents import Intent, Response, Slot, examples_in

TAKEN_AS = {
    "My neighbour keeps bees": "remember",
    "the lodger pays on the 5th": "remember",
    "garage code": "question",
    "which shelf has the jam jars": "question",
    "could you get a timer running for 7 minutes": "schedule",
    "I want an alarm that rings at 5:45am": "schedule",
    "show me the reminders I set": "agenda",
    "what sort of stuff can you do": "help",
    "put on some jazz": "unsupported",
    "I need a taxi to the harbour": "unsupported",
    "thanks so much": "courtesy",
}
FERRIES = ("When is the next ferry?", "ferry times", "is a ferry leaving soon", "next ferry please")


@pytest.mark.parametrize("embeddings", [True, False], ids=["embeddings", "keywords"])
def test_wordings_that_are_no_example_are_understood(make_world, embeddings):
    world = make_world(embeddings=embeddings)
    known = {e for each in world.features.conversation.every_intent() for e in each.examples}
    assert known.isdisjoint(TAKEN_AS)
    assert {text: world.agent.say(text).intent for text in TAKEN_AS} == TAKEN_AS
    assert world.agent.status().memories == 2


def test_no_two_intents_share_an_example(world):
    intents = world.features.conversation.every_intent()
    seen = Counter(w for each in intents for w in {" ".join(words(e)) for e in each.examples})
    assert [wording for wording, number in seen.items() if number > 1] == []


def test_a_feature_declares_an_intent_with_a_slot(world, monkeypatch):
    def port(text):
        return next((word for word in words(text) if word in ("hull", "oban")), None)

    ferry = Intent(
        name="ferry.next",
        does="say when the ferry leaves",
        examples=FERRIES,
        slots={"port": Slot(port, ask="From where?")},
        respond=lambda message, _: Response(f"At noon, from {message.slots['port']}."),
        follows_up=True,
    )
    monkeypatch.setattr(world.features.upkeep, "intents", lambda: [ferry])
    asked = world.agent.say("next ferry times please")
    assert (asked.intent, asked.text) == ("ferry", "From where?")
    world.restart()
    monkeypatch.setattr(world.features.upkeep, "intents", lambda: [ferry])
    assert world.agent.say("Oban").text == "At noon, from oban."
    assert world.agent.say("and from Hull?").text == "At noon, from hull."


def test_when_unsure_it_asks_and_the_pick_teaches_it(world, monkeypatch):
    text = "The kettle was descaled in May"
    with monkeypatch.context() as patch:
        patch.setattr(reading, "SURE", 1.1)
        asked = world.agent.say(text)
    assert (asked.intent, world.agent.status().memories) == ("unsure", 0)
    assert "keep what you said as a fact" in asked.text
    assert world.agent.say("1").text == "Noted."
    assert [memory.text for memory in world.agent.recall("kettle")] == [text]
    assert world.features.conversation.turns.taught() == {text: "remember"}


def test_a_taught_wording_carries_to_like_ones_until_it_is_forgotten(world):
    say = world.agent.say
    assert say("Turn off the lights at the zinc shed").intent == "unsupported"
    assert say("just remember that").text == "Noted."
    world.restart()
    say = world.agent.say
    assert say("Turn off the fan").intent == "unsupported"
    assert say("Turn off the lights at the old shed").intent == "remember"
    assert say("Forget turn off the lights at the zinc shed").text.startswith("Forgotten")
    assert world.features.conversation.turns.taught() == {}
    assert b"zinc" not in world.stored_bytes()


def test_a_pick_comes_too_late_after_another_message(world):
    world.agent.say("Turn off the lights")
    world.agent.say("thanks")
    world.agent.say("remember that")
    assert world.agent.recall("lights") == []


def test_a_bare_name_is_a_question(world):
    world.agent.say("The garage code is 5521")
    assert "5521" in world.agent.say("garage code").text


def test_what_memory_knows_is_not_refused(world):
    world.agent.say("A ticket to Miami is 300 dollars")
    reply = world.agent.say("how much is a ticket to Miami")
    assert (reply.intent, "300" in reply.text) == ("question", True)


@pytest.mark.parametrize(
    ("before", "question", "answer"),
    [
        ("Where does Ana work?", "Where does she live?", "Lisbon"),
        ("Where does Ben work?", "Where does he live?", "Ghent"),
        ("Where is the ladder?", "How much did it cost?", "90 euros"),
    ],
)
def test_a_pronoun_follows_the_conversation(world, before, question, answer):
    for fact in ("Ana lives in Lisbon", "Ben lives in Ghent", "The ladder cost 90 euros"):
        world.agent.remember(fact)
    world.agent.remember("The drill cost 60 euros")
    world.agent.say(before)
    reply = world.agent.say(question)
    assert (answer in reply.text, len(reply.sources)) == (True, 1)


def test_a_fitted_router_is_cached_and_a_damaged_cache_is_fitted_again(tmp_path, monkeypatch):
    examples = Examples({"ferry": FERRIES, "tea": ("make tea", "a cup of tea", "brew some")})
    first = cached_fit(examples, None, "", tmp_path).scores("ferry", None)
    assert first.argmax() == 0
    with monkeypatch.context() as patch:
        patch.setattr(classifier, "fit", None)
        assert (cached_fit(examples, None, "", tmp_path).scores("ferry", None) == first).all()
    (file,) = tmp_path.glob("router-*")
    file.write_bytes(file.read_bytes()[:100])
    assert (cached_fit(examples, None, "", tmp_path).scores("ferry", None) == first).all()


def test_one_more_example_moves_other_scores_less_than_new_draws_would(monkeypatch):
    def chances(examples):
        fitted = fit(Examples(examples), None)
        return np.array([softmax(fitted.scores(text, None)) for text in TAKEN_AS])

    given = dict(examples_in("orrin.goals"))
    before = chances(given)
    added = chances(given | {"digest": (*given["digest"], "sum up the held ones")})
    drawn = classifier._drawn
    monkeypatch.setattr(classifier, "_drawn", lambda hashes, epoch: drawn(hashes, epoch + 100))
    assert 2 * np.abs(added - before).sum() < np.abs(chances(given) - before).sum()


_WORDS = "what it she her the my 's Ana is forget that , : ? 1 ./a 部署 don't \u0301"


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=8).map(" ".join) | st.text(max_size=30))
def test_any_text_can_be_read(text):
    assert len(set(found := cues(text))) == len(found) > 0
    assert Referents().put_into(text) == text
    assert Referents("Ana", "the key").after(text).put_into(text) or not text
    assert to_forget(text) in text
    assert picked(text, ["a"]) in (None, "a", "remember")
