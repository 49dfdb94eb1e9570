"""Doubts, refusals and the form of the source."""

import pytest

from orrin import SkillError
from orrin.skills.synthesis import synthesise

SURNAMES = [(["Ann Lee"], "Lee"), (["Bob Ray"], "Ray"), (["Cyril Foxe"], "Foxe")]


def test_a_row_on_which_rivals_differ_is_asked_about_and_the_answer_settles_it():
    others = [["Di Wu"], ["Al de Vries"], ["Ed Oak"]]
    (doubt,) = synthesise(SURNAMES, others=others, seconds=120).doubts
    assert doubt.inputs == ("Al de Vries",)
    assert doubt.outputs[0] == "Vries"
    assert "de Vries" in doubt.outputs
    answered = [*SURNAMES, (doubt.inputs, "de Vries")]
    assert not synthesise(answered, others=others, seconds=120).doubts


def test_other_inputs_turn_the_choice_from_a_rule_that_fails_on_them(in_sandbox):
    examples = [([f"try 1 of 4 ({n} votes)"], str(n)) for n in (120, 7, 45)]
    others = [["try 2 of 4 (1 vote)"], ["try 3 of 4 (9 likes)"]]
    assert in_sandbox(synthesise(examples, seconds=120).source, others) == [None, None]
    assert in_sandbox(synthesise(examples, others=others, seconds=120).source, others) == ["1", "9"]


@pytest.mark.parametrize(
    ("examples", "reason"),
    [
        ([], "Give 1 to"),
        ([(["a"], "b")] * 10_001, "Give 1 to"),
        ([(["a"], "b"), (["c"], "d"), (["a"], "e")], "Examples 1 and 3 contradict"),
        ([(["a"], "b"), (["c", "d"], "e")], "Example 2 has 2 inputs"),
        ([("abc", "b")], "list of input strings"),
        ([([1], "b")], "list of input strings"),
        ([(["a"] * 21, "b")], "21 inputs"),
        ([(["a" * 2001], "b")], "over 2,000 characters"),
        ([(["apple"], "x7"), (["pear"], "qq"), (["fig"], "zebra")], "No rule"),
        ([*SURNAMES[:2], (["Cy Fox"], "Zebra")], "No rule"),
    ],
)
def test_a_refusal_gives_its_reason(examples, reason):
    with pytest.raises(SkillError, match=reason):
        synthesise(examples, seconds=120)


@pytest.mark.parametrize("template", ["{}", "Q{} of the year"])
def test_a_row_unlike_the_examples_is_an_error_unless_it_is_blank(template, in_sandbox):
    quarters = {"2015-04-03": 2, "1999-11-22": 4, "2021-07-14": 3}
    examples = [([date, "unused"], template.format(n)) for date, n in quarters.items()]
    source = synthesise([*examples, (["", ""], "")], seconds=120).source
    rows = [["soon", "x"], ["2021-02-30", "x"], [" ", "x"], ["2020-01-01", ""]]
    assert in_sandbox(source, rows) == [None, None, "", template.format(1)]


def test_an_example_with_no_output_allows_others_to_have_none(in_sandbox):
    examples = [(["took 5ms"], "5"), (["idle"], ""), (["took 17ms"], "17")]
    assert in_sandbox(synthesise(examples, seconds=120).source, [["asleep"]]) == [""]


def test_it_gives_up_at_the_deadline():
    with pytest.raises(SkillError, match="Time was up"):
        synthesise(SURNAMES, seconds=0)


def test_the_source_has_named_steps_and_only_the_helpers_it_uses():
    found = synthesise(
        [(inputs, f"{out}, {inputs[0][0]}.") for inputs, out in SURNAMES], seconds=120
    )
    assert "    last_word = find(text, WORD, index=-1)\n    initial = text[:1]\n" in found.source
    assert [line[:8] for line in found.source.splitlines() if line.startswith("def ")] == [
        "def run(",
        "def find",
        "def unfi",
    ]


@pytest.mark.parametrize("text", ['"""', "'\"{x}\\", "\n#\t", "{", "\\N{"])
def test_text_in_the_examples_stays_text(text, in_sandbox):
    examples = [(inputs, text + out + text) for inputs, out in SURNAMES]
    found = synthesise(examples, seconds=120)
    assert in_sandbox(found.source, [["Di Wu"]]) == [f"{text}Wu{text}"]
    assert found.description.isprintable()
