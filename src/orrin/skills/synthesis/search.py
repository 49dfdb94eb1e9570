"""From examples to programs that fit them all, the cheapest first."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from orrin.skills.synthesis import conditions
from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.cuts import cuts
from orrin.skills.synthesis.dates import DateSearch
from orrin.skills.synthesis.helpers.text import characters, is_blank, look_up
from orrin.skills.synthesis.joining import Joiner, constant_cost
from orrin.skills.synthesis.numbers import NumberSearch
from orrin.skills.synthesis.programs import (
    Choice,
    Example,
    Joined,
    Node,
    Piece,
    Program,
    Step,
    input_nodes,
)
from orrin.skills.synthesis.shapes import varied
from orrin.skills.synthesis.texts import TextSearch

Examples = tuple[Example, ...]

_BRANCH = 5.0
_PLAIN = 11.0  # a program this cheap, constants aside, is not worth a search for conditions
_FIRST_EXAMPLES, _ENOUGH_FOR_A_TEST, _MOST_EXAMPLES = 4, 10, 18
_MOST_CHECKED = 30
_MOST_SPLITS, _MOST_NESTING = 8, 3
_by_cost = attrgetter("cost")


class Search:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._joiners: dict[Examples, Joiner] = {}

    def programs(self, examples: Sequence[Example]) -> list[Program]:
        """Learns from a few examples, adding one that the best program gets wrong until none is."""
        distinct = list(dict.fromkeys(examples))
        order = varied(distinct, lambda example: (*example.inputs, example.output))
        taken = tuple(order[:_FIRST_EXAMPLES])
        while len(taken) <= _MOST_EXAMPLES and not self._budget.spent:
            found = self._fitting(taken, _MOST_NESTING)[:_MOST_CHECKED]
            fitting = (program for program in found if not self._first_miss(program, order))
            # Each rival is run on every example, and many examples leave little doubt.
            if rivals := list(islice(fitting, 1 + 2000 // len(order))):
                return rivals
            if found:
                taken += tuple(filter(None, [self._first_miss(found[0], order)]))
            elif len(taken) < min(len(order), _ENOUGH_FOR_A_TEST):
                taken = tuple(dict.fromkeys((*taken, *order)))[:_ENOUGH_FOR_A_TEST]
            else:
                break
        return list(_tables(examples))

    def simple_programs(self, examples: Examples) -> list[Joined]:
        """Those with no condition."""
        return self._joined(examples, frozenset())

    def _first_miss(self, program: Program, examples: Sequence[Example]) -> Example | None:
        for example in examples:
            self._budget.spend(0)
            if program.evaluate(example.inputs) != example.output:
                return example
        return None

    def _fitting(
        self, examples: Examples, nesting: int, paid: frozenset[str] = frozenset()
    ) -> list[Program]:
        found: list[Program] = [*self._joined(examples, paid)]
        if nesting and len(examples) > 1 and not (found and _is_plain(found[0])):
            bound = found[0].cost if found else float("inf")
            found += self._choices(examples, nesting, bound)
        return sorted(found, key=_by_cost)

    def _joined(self, examples: Examples, paid: frozenset[str]) -> list[Joined]:
        if examples not in self._joiners:
            if self._budget.spent:
                return []
            outputs = [example.output for example in examples]
            self._joiners[examples] = Joiner(outputs, self._candidates(examples), self._budget)
        joiner = self._joiners[examples]
        found = joiner.programs(paid)
        found += joiner.variants(found[0]) if found else ()
        # Dearer than the outputs spelt out, a program has found only coincidences.
        limit = 6 + sum(constant_cost(example.output) for example in examples)
        fitting = [p for p in found if p.cost < limit and not self._first_miss(p, examples)]
        return sorted(fitting, key=_by_cost)

    def _candidates(self, examples: Examples) -> list[Node]:
        outputs = tuple(example.output for example in examples)
        if not any(outputs):
            return []
        texts = TextSearch(input_nodes(examples), outputs, self._budget)
        cheapest = texts.cheapest()
        dates = DateSearch(cheapest, outputs, self._budget)
        numbers = NumberSearch(outputs, self._budget).usable(cheapest, list(dates.quantities()))
        return [*texts.usable(), *dates.usable(), *numbers]

    def _choices(self, examples: Examples, nesting: int, bound: float) -> list[Choice]:
        """Two branches if they will do, and only otherwise more."""
        splits = conditions.splits(input_nodes(examples))[:_MOST_SPLITS]
        found: list[Choice] = []
        for deeper in dict.fromkeys((0, nesting - 1)):
            for tests in splits:
                if choices := self._parted(examples, tests, deeper, bound):
                    found += choices
                    bound = min(bound, choices[0].cost + 1)
            if bound < float("inf"):
                break
        return found

    def _parted(
        self, examples: Examples, tests: Sequence[Node], nesting: int, bound: float
    ) -> list[Choice]:
        marked = list(zip(examples, tests[0].values, strict=True))
        sides = {side: tuple(e for e, mark in marked if mark == side) for side in (True, False)}
        major = len(sides[True]) > len(sides[False])
        base = _BRANCH + tests[0].cost
        larger = self._fitting(sides[major], nesting)
        if not larger or base + larger[0].cost >= bound:
            return []
        paid = frozenset(key for piece in larger[0].pieces for key in piece.node.charges)
        smaller = self._fitting(sides[not major], nesting, paid)
        if not smaller or base + larger[0].cost + smaller[0].cost >= bound:
            return []
        lone = len(sides[major]) == 1 and tests[0].step.function is not is_blank
        if lone and (_is_rote(larger[0]) or _is_rote(smaller[0])):
            return []
        options = [(test, larger[0], smaller[0]) for test in tests]
        options += [(tests[0], rival, smaller[0]) for rival in larger[1:4]]
        options += [(tests[0], larger[0], rival) for rival in smaller[1:4]]
        choices = []
        for test, many, few in options:
            holds_for_many = (test.values == tests[0].values) == major
            then, otherwise = (many, few) if holds_for_many else (few, many)
            choices.append(
                Choice(test, then, otherwise, _BRANCH + test.cost + many.cost + few.cost)
            )
        return choices


def _is_plain(program: Program) -> bool:
    if not isinstance(program, Joined):
        return False
    constants = sum(constant_cost(part) for part in program.parts if isinstance(part, str))
    if all(all(piece.node.values) for piece in program.pieces):
        return program.cost - constants < _PLAIN + 2.5 * len(program.pieces)
    return program.cost - constants < _PLAIN


def _is_rote(program: Program) -> bool:
    """Whether it spells out a word or number of its own."""
    parts = program.parts if isinstance(program, Joined) else ()
    return any(c.isalnum() for part in parts if isinstance(part, str) for c in part)


def _tables(examples: Sequence[Example]) -> Iterator[Program]:
    """The last resort, where an input or a part of it recurs and always gives the same output."""
    inputs = input_nodes(examples)
    keys = list(inputs)
    if len(examples) <= 200:
        for node in inputs:
            # Keyed on a few characters, a table would answer for keys that it never saw.
            whole = (each for each in cuts(node.values, wide=False) if each[1] is not characters)
            offers = sorted(whole, key=lambda offer: offer[0])[:30]
            keys += [Node(Step(f, args), (node,), values, bits) for bits, f, args, values in offers]
    outputs = [example.output for example in examples]
    for key in sorted(keys, key=_by_cost):
        pairs = zip((value.strip().lower() for value in key.values), outputs, strict=True)
        table = tuple(dict.fromkeys(pairs))
        recurs = 3 * len(table) <= 2 * len(examples) or (
            not key.operands and len(table) < len(examples) <= 6
        )
        if recurs and len(dict(table)) == len(table) <= 100 and all(key.values):
            node = key.then(3.0, look_up, table)
            yield Joined((Piece(node),), node.cost)
