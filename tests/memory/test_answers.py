"""Sentences that have a question's words, and documents as people write them."""

from io import BytesIO

import docx
import pytest

from orrin import NotFoundError


def cited(world, question):
    return [source.text for source in world.agent.say(question).sources]


@pytest.mark.parametrize("embeddings", [True, False])
@pytest.mark.parametrize(
    ("fact", "answered", "unanswered"),
    [
        ("Tom owes me 40 euros", "How much does Tom owe me?", "How much do I owe Tom?"),
        ("I lent my drill to Marcus", "What did Marcus borrow?", "What did Marcus lend me?"),
        ("I sold the kayak to Owen", "Who did I sell the kayak to?", "Who did I buy it from?"),
        ("The gym closes at 10pm", "When does the gym shut?", "When does the gym open?"),
        ("The ferry leaves at 7", "When does the ferry depart?", "When does the ferry arrive?"),
        ("The bus to Oslo is at 7", "When is the bus to Oslo?", "When is the bus from Oslo?"),
        ("I want to live in Spain", "Where do I want to live?", "Where do I live?"),
        ("I used to live in Leeds", "Where did I live?", "Where do I live?"),
        ("I'm not allergic to nuts", "Am I allergic to nuts?", "What am I allergic to?"),
        ("My bike is green", "What colour is my bike?", "What colour is my car?"),
        ("We married in Lisbon", "Where did we marry?", "Where did Will marry?"),
        ("Ana is Ben's boss", "Who is Ben's boss?", "Who is Ana's boss?"),
        ("My sister's boyfriend is Tom", "Who is my sister's boyfriend?", "Who is my sister?"),
        ("The kids' keys are in the box", "Where are the kids' keys?", "Where are my keys?"),
    ],
)
def test_the_same_words_may_say_something_else(make_world, embeddings, fact, answered, unanswered):
    world = make_world(embeddings=embeddings)
    world.agent.say(fact)
    assert (cited(world, answered), cited(world, unanswered)) == ([fact], [])


@pytest.mark.parametrize(
    ("holds", "other", "question"),
    [
        ("My dentist is Dr Lind", "My dentist was Dr Okafor", "Who is my dentist?"),
        ("My dentist is Dr Lind", "My dentist is Polish", "Who is my dentist?"),
        ("I work at Acme", "I work at home on Fridays", "Where do I work?"),
    ],
)
def test_a_later_remark_does_not_displace_the_fact(world, holds, other, question):
    world.agent.say(holds)
    world.agent.say(other)
    assert cited(world, question) == [holds]


def test_what_is_called_off_is_not_given_its_old_time(world):
    world.agent.say("The meeting is on Monday")
    world.agent.say("The meeting is cancelled")
    assert cited(world, "When is the meeting?") == ["The meeting is cancelled"]


def table_in_word():
    document, file = docx.Document(), BytesIO()
    rows = [("Room", "Width", "Length"), ("Study", "3 m", "3 m")]
    for row, values in zip(document.add_table(2, 3).rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    document.save(file)
    return file.getvalue()


LONG_TABLE = "| Name | Desk |\n|--|--|\n" + "| Someone else | A1 |\n" * 90 + "| Zed | D99 |"
MAIL = "From: Sam <sam@example.org>\nContent-Type: text/plain; charset={}\n\n{}"


@pytest.mark.parametrize(
    ("name", "content", "question", "quote"),
    [
        ("a.md", "- **Boiler model:** ecoTEC 832", "What is the boiler model?", "Boiler model: e"),
        ("a.md", "/srv/b is the backup path", "What is the backup path?", "/srv/b"),
        ("a.md", "Where is the fuse box?\nUnder the stairs.", "Where's the fuse box?", "Under the"),
        (
            "a.md",
            "| Name | Role |\n|--|--|\n| Ana | Plumber |",
            "Who is the plumber?",
            "Ana | Plumber",
        ),
        ("a.txt", "The key is in\xa0the\xa0shed", "Where is the key?", "The key is in the shed"),
        ("a.md", LONG_TABLE, "What is Zed's desk?", "Zed | D99” (a.md, line 93"),
        ("a.py", "  # The port is 54.\n  return port", "What is the port?", "The port is 54.”"),
        ("a.html", "<dl><dt>Pool</dt>\n<dd>Opens at 6:30</dd>", "When does the pool open?", "Pool"),
        ("a.html", "<tr><td><p>Gold</p></td><td><p>£45</p></td>", "How much is Gold?", "Gold | £"),
        ("a.docx", table_in_word(), "What is the length of the study?", "Study | 3 m | 3 m"),
        ("a.eml", MAIL.format("unknown-8bit", "Rent is £9."), "How much is rent?", "Rent is £9."),
        ("a.eml", MAIL.format("us-ascii", "Rent is £9."), "How much is rent?", "Rent is £9."),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_fact_is_quoted_whole_from_a_document(world, name, content, question, quote):
    (world.notes / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    world.agent.settle()
    assert f"“{quote}" in world.agent.say(question).text


def test_in_a_mail_i_is_the_sender(world):
    world.write("a.eml", MAIL.format("utf-8", "I live in Hull."))
    world.agent.settle()
    assert cited(world, "Where do I live?") == []
    assert "Hull" in world.agent.say("Where does Sam live?").text


def test_a_skill_competes_for_a_message_and_loses_it_when_rated_down(world):
    world.agent.add_skill("loud", "def run(x): return x.upper()", [(["a"], "A")])

    def arms():
        reply = world.agent.say("Run loud on bees")
        return [score.function for score in world.agent.why(reply.decision).scores]

    assert [arms()[0] for _ in range(8)] == ["skill:loud"] * 8
    world.agent.rate_reply(useful=False)
    assert arms()[1:] == ["skill:loud"]


def test_only_a_reply_can_be_rated(world):
    for decision in (None, 99, 10**30):
        with pytest.raises(NotFoundError):
            world.agent.rate_reply(decision, useful=True)
