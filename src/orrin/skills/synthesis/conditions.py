"""Tests that tell some examples from the others."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, permutations

from orrin.skills.synthesis import tokens
from orrin.skills.synthesis.dates import readings
from orrin.skills.synthesis.helpers import dates, numbers
from orrin.skills.synthesis.helpers import text as helpers
from orrin.skills.synthesis.programs import Node, combine

_SHAPES = (tokens.DIGIT, tokens.LETTER, tokens.CAPITAL)
_COUNTED = (tokens.WORD, tokens.DIGITS, tokens.DIGIT)


def splits(inputs: Sequence[Node]) -> list[list[Node]]:
    """For each way of parting the examples, the few cheapest tests. The likeliest way is first."""
    tests = [
        test for node in inputs for test in (*_of_shape(node), *_of_content(node), *_of_dates(node))
    ]
    for left, right in permutations(inputs[:4], 2):
        tests.append(combine(3.0, helpers.same, left, right))
        tests.append(combine(3.0, helpers.includes, left, right))
        if _is_numeric(left) and _is_numeric(right):
            read = (each.then(0.5, numbers.read_number, ".") for each in (left, right))
            tests.append(combine(3.0, numbers.below, *read))
    found: dict[tuple[bool, ...], list[Node]] = {}
    for test in sorted(tests, key=lambda test: test.cost):
        if any(test.values) and not all(test.values):
            sides = tuple(value == test.values[0] for value in test.values)
            found.setdefault(sides, []).append(test)
    return [alike[:4] for alike in found.values()]


def _of_shape(node: Node) -> Iterator[Node]:
    """Differences of form, which one example is enough to show."""
    yield node.then(1.0, helpers.is_blank)
    for token in _SHAPES:
        yield node.then(
            token.bits - 1.2 if token != tokens.CAPITAL else 3.5, helpers.contains, token, 1
        )
        yield node.then(3.2, helpers.starts_with, token)
        yield node.then(3.6, helpers.ends_with, token)
    for mark in tokens.punctuation(node.values):
        token = tokens.literal(mark, 0)
        yield node.then(2.6, helpers.starts_with, token)
        yield node.then(2.7, helpers.ends_with, token)
        yield node.then(2.8, helpers.contains, token, 1)
        for times in sorted({value.count(mark) for value in node.values} - {0, 1}):
            yield node.then(3.2, helpers.contains, token, times)
    wordless = not re.search(tokens.LETTER, "".join(node.values))
    for token in _COUNTED:
        counts = sorted({len(re.findall(token, value)) for value in node.values})
        for fewer, _ in pairwise(counts):
            test = node.then(
                1.3 + token.bits + (token is tokens.WORD and wordless),
                helpers.contains,
                token,
                fewer + 1,
            )
            if token is not tokens.DIGIT or _proven(test):
                yield test


def _of_content(node: Node) -> Iterator[Node]:
    """Something is always special about one example, so these need two to agree."""
    values = node.values
    spare = len(values) - 2
    for word in tokens.shared(r"[^\W\d_]+|\d+", values, 12, spare):
        token = tokens.literal(word, 0)
        bits = 0.8 if word.isdigit() or len(word) < 3 else 0
        for extra, function in ((2.9, helpers.starts_with), (2.95, helpers.ends_with)):
            if (test := node.then(extra + bits, function, token)).values.count(True) > 1:
                yield test
        yield node.then(3.0 + bits, helpers.contains, token, 1)
    tests = []
    for initial in tokens.shared(r"^\w", values, 4, spare):
        tests.append(
            node.then(5.0, helpers.starts_with, tokens.Token(initial, f'"{initial}"', 0, initial))
        )
    for shorter, _ in pairwise(sorted({len(value) for value in values})):
        tests.append(node.then(5.0, helpers.longer_than, shorter))
    yield from filter(_proven, tests)
    if _is_numeric(node):
        number = node.then(0.5, numbers.read_number, ".")
        yield number.then(3.0, numbers.is_one)
        for low, high in pairwise(sorted(set(number.values) - {None})):
            limit = _roundest(low, high)
            test = number.then(4.0 if limit else 1.8, numbers.below, f"{limit:f}")
            if _proven(test) or not limit:
                yield test


def _of_dates(node: Node) -> Iterator[Node]:
    for moment in sorted(readings(node), key=lambda moment: moment.cost)[:3]:
        for name in ("day", "month", "year", "hour"):
            yield moment.then(0.3, dates.has_field, name)
        if all(moment.values):
            tests = (moment.then(3.5, dates.is_weekend), moment.then(3.5, dates.is_before_noon))
            yield from filter(_proven, tests)


def _proven(test: Node) -> bool:
    return min(test.values.count(True), test.values.count(False)) > 1


def _is_numeric(node: Node) -> bool:
    return all(len(re.findall(tokens.NUMBER, value)) == 1 for value in node.values if value)


def _roundest(low: Decimal, high: Decimal) -> Decimal:
    """The limit with the fewest digits that is above `low` and not above `high`."""
    if low < 0 <= high:
        return Decimal(0)
    for power in range(12, -7, -1):
        for step in (f"1e{power}", f"5e{power - 1}"):
            limit = numbers.round_to(high, step, "down")
            if limit is not None and limit > low:
                return limit
    return high
