"""Tables, lists, FAQs, front matter and links, with no model at all."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base.text.words import sentences
from orrin.memory.answering.pages import Page
from orrin.memory.documents.markdown import markdown_lines
from orrin.memory.documents.passages import split
from orrin.values.memories import Memory, MemoryKind

PLANS = """# Hosting

| Plan | Price | Storage |
|---|---|---|
| Basic | 5 euros | 10 GB |
| [[Pro plan|Pro]] | **12 euros** | 80 GB |
"""
RECIPE = """---
title: Lasagne
course: dinner
tags:
  - italian
  - baked
date: 2020-01-05
---
You will need:

- pasta sheets
- [ragù](https://example.org/ragu)

**Can I freeze it?**

Yes, for three months.

## How long does it bake?

Forty minutes.
"""


def test_a_table_gives_the_cell_with_its_row_and_column(ask):
    assert ask("How much storage does the Pro plan have?", plans=PLANS) == (
        "80 GB (Pro, Storage)\n“Pro | 12 euros | 80 GB” (plans.md, line 6, 2027-03-01)"
    )
    assert ask("Which plan has 10 GB?").startswith("Basic (")
    assert ask("What is the price of the Gold plan?").startswith("I don't know.")


def test_a_list_comes_with_its_lead_in_and_without_link_syntax(ask):
    reply = ask("What do I need for lasagne?", lasagne=RECIPE)
    assert reply.startswith("“You will need:\n- pasta sheets\n- ragù” (lasagne.md, line 11")


def test_the_rest_of_a_long_list_keeps_its_lead_in(ask):
    items = "".join(f"- filler item number {n}\n" for n in range(60))
    reply = ask("Where are the skis stored?", a=f"Stored for winter:\n\n{items}- Skis in the loft")
    assert "“Stored for winter: Skis in the loft” (a.md, line 63" in reply


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Can I freeze lasagne?", "Yes, for three months."),
        ("How long does lasagne bake?", "Forty minutes."),
    ],
)
def test_an_faq_gives_the_answer_and_not_the_question(ask, question, answer):
    assert ask(question, lasagne=RECIPE).startswith(f"“{answer}”")


def test_front_matter_answers_only_for_its_own_fields(ask):
    assert ask("What are the tags of lasagne?", a=RECIPE).startswith("italian, baked\n")
    assert ask("When is dinner?").startswith("I don't know.")


def test_how_to_is_answered_with_the_code_under_it(ask):
    note = "# Kestrel\n\nTo restart it:\n\n```sh\n# as root\nsystemctl restart kestrel\n```"
    assert "# as root\nsystemctl restart kestrel”" in ask("How do I restart kestrel?", a=note)


@pytest.mark.parametrize(
    "dead", ["- [-] Dentist on 3 March", "- [x] Dentist on 3 March", "- ~~Dentist on 3 March~~"]
)
def test_the_live_line_answers_and_not_the_one_above(ask, dead):
    reply = ask("When is the dentist?", a=f"{dead}\n- [ ] Dentist on 12 March")
    assert ("12 March" in reply, "3 March" in reply) == (True, False)


def test_a_ticked_line_answers_when_it_is_the_only_one(ask):
    assert "3 May" in ask("When is the boiler service?", a="- [x] Boiler service on 3 May")


def test_with_no_answer_the_nearest_notes_are_offered_as_such(world, ask):
    assert ask("What colour is the boiler?", flat="The boiler was serviced in May.") == (
        "I don't know.\nThe nearest notes, which may not answer it: flat.md, line 1"
    )
    assert world.agent.say("What colour is the boiler?").sources == []


@pytest.mark.parametrize("text", ["Our policy no. AX-20931 renews in May.", "See e.g. Fig. A3."])
def test_an_abbreviation_does_not_end_a_sentence(text):
    assert sentences(f"{text} I said no. Then I left.") == [text, "I said no.", "Then I left."]


def page_of(text, **fields):
    time = datetime(2027, 3, 1, tzinfo=UTC)
    return Page(
        Memory(id=1, text=text, origin="file:/a.md", kind=MemoryKind.PASSAGE, time=time, **fields)
    )


def test_deep_nesting_is_no_fault():
    assert page_of("> " * 400 + "a").statements == []
    assert [each.text for each in page_of("*" * 1500 + "a" + "*" * 1500).statements] == ["a"]


_PIECES = [
    "# ",
    "- ",
    "[x] ",
    "| a ",
    "|--",
    "\n",
    "\n\n",
    "```",
    "---",
    "~~",
    "[[",
    "]]",
    "b:",
    "  ",
    "Word. ",
    "?",
    "<b>",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=30).map("".join))
def test_any_markdown_keeps_its_lines_and_its_statements_stay_within_them(text):
    lines = markdown_lines(text)
    assert [line.number for line in lines] == list(range(1, text.count("\n") + 2))
    for passage in split(lines):
        page = page_of(passage.text, title=passage.title)
        assert all(0 <= each.line <= passage.text.count("\n") for each in page.statements)


def test_a_comment_labels_the_command_under_it(ask):
    note = "```sh\n# Rotate the logs\nlogctl rotate\n\n# Restart the queue\nqctl bounce\n```"
    reply = ask("How do I restart the queue?", runbook=note)
    assert reply.startswith("“# Restart the queue\nqctl bounce” (runbook.md, line 5,")
