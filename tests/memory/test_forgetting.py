import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError, NotFoundError
from orrin.runtime.parts import Part
from orrin.text.display import shorten
from orrin.text.forgotten import Forgotten


def on_disk(world):
    """While it is still open, so that closing has not tidied the log away."""
    return b"".join(path.read_bytes() for path in world.home.glob("orrin.db*")).lower()


@pytest.mark.parametrize("embeddings", [True, False])
def test_forgotten_text_is_in_no_file_or_record(make_world, embeddings):
    world = make_world(embeddings=embeddings)
    agent = world.agent
    agent.say("The payment gateway vendor is Quokkaberg")
    for number in range(40):
        agent.remember(f"Box {number} holds winter clothes")
    asked = agent.say("Who is the payment gateway vendor?")
    agent.say("Is it Quokkaberg?")
    (notice,) = world.logs("ERROR payment gateway refused the connection")
    assert "Quokkaberg" in notice.text
    assert b"quokkaberg" in on_disk(world)

    assert len(agent.forget("quokkaberg")) == 1
    assert b"quokka" not in on_disk(world)
    assert agent.say("Who is the payment gateway vendor?").sources == []
    assert agent.why(asked.decision).chosen == "answer"
    assert "payment gateway refused the connection" in world.told()[0]
    world.run(hours=1)
    assert world.core.store.value("SELECT count(*) FROM vectors") in (0, agent.status().memories)
    assert b"quokka" not in world.stored_bytes().lower()


def test_a_fault_that_quotes_it_is_blanked(world):
    world.agent.say("The vendor is Quokkaberg")
    with world.core.faults.boundary("function trial"):
        raise ValueError("cannot parse: The vendor is Quokkaberg")
    world.agent.forget("quokkaberg")
    assert b"quokka" not in on_disk(world)
    assert world.agent.status().faults[0].error == "ValueError: cannot parse: [forgotten]"


def test_words_that_several_memories_hold_forget_nothing(world):
    for fact in ("My dentist is Dr Okafor", "My dentist is Dr Lind", "Linda likes dentistry"):
        world.agent.say(fact)
    with pytest.raises(InputError, match="2 memories"):
        world.agent.forget("dentist")
    with pytest.raises(NotFoundError):
        world.agent.forget([1, 99])
    assert [memory.text for memory in world.agent.forget("lind")] == ["My dentist is Dr Lind"]
    assert "Okafor" in world.agent.say("Who is my dentist?").text
    assert "You said: My dentist is Dr Okafor" in world.thoughts()


def test_it_forgets_one_fact_when_asked_but_never_everything(world):
    for fact in ("My locker code is zq81", "Everything is in the attic"):
        world.agent.say(fact)
    for request in ("Forget everything", "forget it", "Forget about the passport"):
        assert world.agent.say(request).text.startswith("I forgot nothing")
    assert world.agent.say("Please forget that my locker code is zq81").text.startswith("Forgotten")
    assert b"zq81" not in on_disk(world)
    assert world.agent.status().memories == 1


def test_a_forgotten_passage_stays_forgotten_though_its_file_is_read_again(world):
    note = world.write("a.md", "# One\n\nThe quokka hides here.\n\n# Two\n\nA walrus.\n")
    world.agent.settle()
    world.agent.forget("quokka")
    note.write_text(note.read_text() + "\n# Three\n\nA narwhal.\n")
    world.restart()
    world.agent.settle()
    note.rename(note.with_name("b.md"))
    world.agent.settle()
    assert world.agent.recall("narwhal")
    assert b"quokka" not in on_disk(world)


def test_a_forgotten_passage_stays_forgotten_though_it_is_edited(world):
    note = world.write("a.md", "The quokka hides here.\n")
    world.write("other.md", "A walrus.\n")
    world.agent.settle()
    world.agent.forget("quokka")
    note = note.rename(note.with_name("b.md"))
    world.agent.settle()
    note.write_text(note.read_text() + "The gate code is 4410.\n")
    world.agent.settle()
    assert "(b.md, line 2," in world.agent.say("What is the gate code?").text
    assert b"quokka" not in on_disk(world)


def test_asking_to_forget_one_fact_does_not_take_another_in_its_sentence(world):
    world.agent.say("My locker is 12 and my bike code is 4410")
    assert world.agent.say("Forget my locker").text.startswith("I forgot nothing")
    assert "4410" in world.agent.say("What is my bike code?").text


def test_a_crash_after_the_request_still_ends_in_forgetting(world):
    world.agent.say("My locker code is zq81")
    world.services.memory.erasures.request(world.agent.matching("zq81"))
    world.restart()
    world.agent.settle()
    assert b"zq81" not in on_disk(world)


def test_each_part_is_asked_to_forget(world):
    class Diary(Part):
        entry = "Call about this: my locker code is zq81. Find a locker."

        def forget(self, forgotten):
            self.entry = forgotten.unquote(self.entry)

    world.services.parts.append(diary := Diary())
    world.agent.forget(world.agent.remember("My locker code is zq81"))
    assert diary.entry == "Call about this: [forgotten]. Find a locker."


@given(
    st.lists(st.text("xyzé部", min_size=1, max_size=6), min_size=3, max_size=30),
    st.integers(25, 99),
)
def test_a_quotation_is_blanked_however_it_was_shortened(words, width):
    text = " ".join(words)
    blanked = Forgotten([text], frozenset()).unquote(f"Said: {shorten(text, width)}")
    assert blanked.rstrip(" …") == "Said: [forgotten]"
