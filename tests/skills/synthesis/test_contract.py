"""Doubts, refusals and the form of the source."""

import re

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
    defined = re.findall(r"^def (\w+)", found.source, re.MULTILINE)
    assert defined[:2] == ["run", "rule"]
    assert all(found.source.count(f"{name}(") > 1 for name in defined[1:])
    assert "read_number" not in defined


@pytest.mark.parametrize("text", ['"""', "'\"{x}\\", "\n#\t", "{", "\\N{"])
def test_text_in_the_examples_stays_text(text, in_sandbox):
    examples = [(inputs, text + out + text) for inputs, out in SURNAMES]
    found = synthesise(examples, seconds=120)
    assert in_sandbox(found.source, [["Di Wu"]]) == [f"{text}Wu{text}"]
    assert found.description.isprintable()


def test_a_number_in_a_notation_that_no_example_had_is_refused(in_sandbox):
    taxed = [(["100"], "120.00"), (["250"], "300.00"), (["19.99"], "23.99")]
    source = synthesise(taxed, seconds=120).source
    doubtful = ["(50)", "1 200", "12,50", "1.200,50", "50-", "\u221250", "1.5k", "1/2", "50%"]
    assert in_sandbox(source, [[text] for text in doubtful]) == [None] * len(doubtful)
    plain = {"1,200": "1440.00", "-50": "-60.00", "$5": "6.00", " 7 ": "8.40"}
    assert in_sandbox(source, [[text] for text in plain]) == list(plain.values())


def test_a_notation_that_the_examples_had_is_read(in_sandbox):
    taxed = [(["12,50"], "15.00"), (["1 200,00"], "1440.00"), (["19,99"], "23.99")]
    assert in_sandbox(synthesise(taxed, seconds=120).source, [["2 000,50"]]) == ["2400.60"]


def test_a_row_on_which_equally_good_rules_differ_is_not_answered_wrongly(in_sandbox):
    lines = {"GET /a took 35ms": "35", "POST /b took 7ms": "7", "GET /cart took 120ms": "120"}
    source = synthesise([([i], o) for i, o in lines.items()], seconds=120).source
    odd, usual = in_sandbox(source, [["GET /v2/a took 35ms"], ["PUT /a/b took 9ms"]])
    assert odd in ("35", None)
    assert usual == "9"


@pytest.mark.parametrize("further", [0, 1, 6])
@pytest.mark.parametrize("place", [0, 2])
def test_an_example_with_a_slip_is_named(place, further):
    names = [
        "Ada Byron",
        "Alan Turing",
        "Li Wei",
        "Al Roy",
        "Jo March",
        "Sam Hill",
        "Eve Ng",
        "Bo Diaz",
    ]
    examples = [([name], ", ".join(name.split()[::-1])) for name in names[: 2 + further]]
    examples.insert(place, (["Grace Hopper"], "Hoper, Grace"))
    with pytest.raises(SkillError, match=f"Example {place + 1} may have a slip.*'Hopper, Grace'"):
        synthesise(examples, seconds=120)


def test_the_order_of_day_and_month_is_not_guessed(in_sandbox):
    months = {"2015-04-03": "April", "1999-11-22": "November", "2021-07-14": "July"}
    source = synthesise([([date], month) for date, month in months.items()], seconds=120).source
    assert in_sandbox(source, [["03/04/2015"], ["25/04/2015"]]) == [None, "April"]


@pytest.mark.parametrize(
    ("shown", "refused", "answered"),
    [
        (
            {"1h 30m": "90", "2h 5m": "125", "3h 10m": "190"},
            ["2h", "1m 30s", "1d 2h", "1h 2m 3s", "5ms"],
            {"45m": "45", "4 hours 2 min": "242"},
        ),
        (
            {"GET /a took 35ms": "35", "POST /b took 7ms": "7", "GET /cart took 120ms": "120"},
            ["took 1m30s", "GET /a failed 500"],
            {"PUT /c needed 9ms": "9", "GET /a took 12": "12"},
        ),
        (
            {"100": "120.00", "250": "300.00", "19.99": "23.99"},
            ["2 x 50", "10 or 20"],
            {"1,000.50": "1200.60"},
        ),
        (
            {"Ada Byron": "Byron, Ada", "Alan Turing": "Turing, Alan", "Li Wei": "Wei, Li"},
            ["Cher"],
            {"Li Li": "Li, Li", "Ann Annan": "Annan, Ann"},
        ),
        (
            {"Ada Byron": "Byron, A.", "Alan Turing": "Turing, A.", "Li Wei": "Wei, L."},
            ["Cher"],
            {"Bo Byron": "Byron, B."},
        ),
        (
            {"ana@x.com": "x.com", "bo@yy.org": "yy.org", "c.d@z.net": "z.net"},
            ["Ana <a@x.com>", '"a@x.com"', "a@x.com (work)", "a@x.com, b@y.org", "a@x.com."],
            {"b@a-b.co.uk": "a-b.co.uk"},
        ),
    ],
)
def test_a_row_that_breaks_what_the_rule_assumes_is_refused(shown, refused, answered, in_sandbox):
    source = synthesise([([i], o) for i, o in shown.items()], seconds=120).source
    assert in_sandbox(source, [[text] for text in refused]) == [None] * len(refused)
    right = shown | answered
    assert in_sandbox(source, [[text] for text in right]) == list(right.values())


def test_an_example_with_two_fields_swapped_is_named():
    dates = {"2021-03-14": "14/03/2021", "2019-11-02": "11/02/2019", "2024-07-30": "30/07/2024"}
    with pytest.raises(SkillError, match=r"Example 2 may have a slip.*'02/11/2019'"):
        synthesise([([i], o) for i, o in dates.items()], seconds=120)
