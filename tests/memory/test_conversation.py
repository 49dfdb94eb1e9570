import pytest

from orrin import InputError
from orrin.agent import LONGEST_MESSAGE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_question_is_answered_from_a_note_naming_the_file(world, encoding):
    text = "# Flat\r\n\r\nThe lease ends on 30 June. The rent is £900 a month.\r\n"
    (world.notes / "flat.md").write_bytes(text.encode(encoding))
    world.agent.settle()
    reply = world.agent.say("How much is the rent?")
    assert "£900" in reply.text
    assert "flat.md" in reply.text
    assert [source.origin for source in reply.sources] == [f"file:{world.notes / 'flat.md'}"]


def test_what_it_does_not_know_has_no_sources(world):
    world.agent.say("My locker is number 12")
    reply = world.agent.say("What is my passport number?")
    assert (reply.text, reply.sources) == ("I don't know.", [])


def test_a_request_is_not_filed_as_a_fact(world):
    world.agent.say("Send a mail to the landlord")
    assert world.agent.status().memories == 0


@pytest.mark.parametrize("query", ['"', "locker*", "NEAR(locker", "-locker", "a:b", "\ud800", ""])
def test_a_query_is_only_text(world, query):
    stored = world.agent.remember("My locker is number 12")
    assert [memory.id for memory in world.agent.recall(query)] == [stored] * ("locker" in query)


@pytest.mark.parametrize("text", ["", " \n", "x" * (LONGEST_MESSAGE + 1)], ids=len)
def test_an_empty_or_oversized_message_is_refused(world, text):
    with pytest.raises(InputError):
        world.agent.say(text)
