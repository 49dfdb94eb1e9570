"""Every kind of step gives the same in the search, in the evaluator and in the sandbox."""

from random import Random

import pytest

from orrin.skills.synthesis import conditions
from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.dates import DateSearch
from orrin.skills.synthesis.helpers.text import is_blank
from orrin.skills.synthesis.numbers import NumberSearch
from orrin.skills.synthesis.programs import Choice, Example, Joined, Piece, input_nodes
from orrin.skills.synthesis.source import write_source
from orrin.skills.synthesis.texts import TextSearch
from orrin.skills.synthesis.wording import describe

FRAGMENTS = [
    *("Ann", "o'neill", "Élodie", "McDonald", "it's", "5th", "Dr.", "IL", "camelCase", "Ωμέγα"),
    *("7", "-0.5", "2.675", "1,234.50", "1.234,5", "1e3", "007", "$12", "9" * 30, "٣", "0"),
    *("2024-02-29", "31/12/99", "3/4/05", "Mar 7th, 2014", "7-mar-14", "Q3 2021", "20240230"),
    *("15:42:09.25", "12:00 AM", "3pm", "24:00", "99:99", "1700000000", "0001-01-01", "Friday"),
    *("a@b.io", "http://www.x.org/a?b=1", "(415) 555-0132", "took=5ms", "(a b)", '"q"', "<b>"),
    *("C:\\x\\y.txt", "", "{0}", "[x]", "10.0.0.1"),
]
GAPS = [" ", " ", ", ", "-", "/", "", "_", "\t", ".", "\n"]
# Outputs that show much, so that many kinds of step are of use.
SEEDS = [
    [
        (["Dr. Ann o'neill (a b) took=5ms <b> a@b.io, IL", "2"], "*** 005 Ann-O'Neill ann__"),
        (["Élodie camelCase (c) took=17ms x@y.org, WA", "1"], "*** 017 Elodie-Camelcase elo__"),
    ],
    [
        (["Fri 3/7/2014 15:42:09.25", "2014-03-09 10:00"], "Mar 7th '14 3:30 PM-4:00 PM Q1 66 25"),
        (["Mon 11/23/1998 8:05:51.5", "1999-01-01 9:30"], "Nov 23rd '98 8:00 AM-8:30 AM Q4 327 5"),
    ],
    [
        (["1234.567", "12"], "1,234.57 1230-1239 1.23E+03 1.2K 4D2 +0012 14815 34"),
        (["-78.2", "5"], "-78.20 -80--71 -7.82E+01 -78.2 -4E +0005 -391 78"),
    ],
    [
        (["20140307", "1394206929"], "March 7 2014 Friday 15:42"),
        (["1998-327 Q4 mon", "911808351"], "November 23 1998 Monday 08:05"),
    ],
    [
        (["3/7/45 23:42+02:00", "41705"], "Mar 7, 1945 - 9/7/2045 23:00-24:00 21:42 2014 First"),
        (
            ["11/23/38 8:05-05:00", "36122"],
            "Nov 23, 1938 - 5/23/2039 08:00-09:00 13:05 1998 Fourth",
        ),
    ],
    [
        (["1.25K 415-555-0132 mcadam", "0930"], "(415) 555-0132 1250 .25 0:15:30 McAdam 09:30"),
        (["-3.5M 2065550100 mccoy", "5pm"], "(206) 555-0100 -3500000 .5 0:00:05 McCoy 17:00"),
    ],
]


def some_text(random):
    pieces = [random.choice(FRAGMENTS) + random.choice(GAPS) for _ in range(random.randint(0, 3))]
    return "".join(pieces) + random.choice(FRAGMENTS)


def sampled(nodes, random):
    """A few nodes for each helper, wherever in the expression it stands."""
    nodes = random.sample(nodes, len(nodes))
    by_helper = {}
    for node in nodes:
        for each in node.lineage():
            by_helper.setdefault(each.step.function, []).append(node)
    return list(dict.fromkeys(node for alike in by_helper.values() for node in alike[:3]))


@pytest.mark.parametrize("seed", range(len(SEEDS)))
def test_the_sandbox_agrees_with_the_evaluator(seed, in_sandbox):
    random, budget = Random(seed), Budget(600)
    examples = [Example(tuple(inputs), output) for inputs, output in SEEDS[seed]]
    inputs, outputs = input_nodes(examples), tuple(example.output for example in examples)
    texts = TextSearch(inputs, outputs, budget)
    dates = DateSearch(texts.cheapest(), outputs, budget)
    numbers = NumberSearch(outputs, budget).usable(texts.cheapest(), list(dates.quantities()))
    nodes = sampled([*texts.cheapest(), *texts.usable(), *dates.usable(), *numbers], random)
    tests = sampled([test for alike in conditions.splits(inputs) for test in alike], random)
    tests.append(inputs[0].then(0, is_blank))
    for node in nodes:
        assert tuple(node.evaluate(example.inputs) for example in examples) == node.values
    random.shuffle(nodes)
    assert len(nodes) > 30
    for first, second in zip(nodes[::2], nodes[1::2], strict=False):
        alone = Joined((Piece(first),), 0)
        joined = Joined(("{", Piece(first, "(", ")"), '\\"', Piece(second)), 0)
        for program in (alone, Choice(random.choice(tests), joined, alone, 0), joined):
            rows = [(some_text(random), some_text(random)) for _ in range(12)]
            rows += [example.inputs for example in examples]
            source = write_source(program, 2, may_give_nothing=True)
            assert in_sandbox(source, rows) == [program.evaluate(row) for row in rows], source
            assert describe(program, 2).endswith(".")
