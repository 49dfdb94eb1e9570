"""What a rule takes for granted about the parts that it reads, as checks to make on each row."""

import re
from collections.abc import Callable, Iterator, Sequence

from orrin.skills.synthesis import tokens
from orrin.skills.synthesis.helpers import checks, numbers, text
from orrin.skills.synthesis.programs import Choice, Example, Joined, Node, Program, Row, Step

_OPEN_ENDED = (text.before, text.after, text.past, text.part, text.starting_at, text.through)
_CUTS = (*_OPEN_ENDED, text.find, text.labelled, text.measured_in, text.characters)


def assumptions(program: Program, examples: Sequence[Example]) -> dict[Joined, list[Node]]:
    """For each branch, the checks that all of its examples pass."""
    if isinstance(program, Choice):
        then = [e for e in examples if program.test.evaluate(e.inputs)]
        otherwise = [e for e in examples if not program.test.evaluate(e.inputs)]
        return assumptions(program.then, then) | assumptions(program.otherwise, otherwise)
    rows = [example.inputs for example in examples]
    found = {check.key: check for check in (*_of_numbers(program, rows), *_of_cuts(program, rows))}
    return {program: [check for check in found.values() if _passes(check, rows)]}


def _of_numbers(program: Joined, rows: Sequence[Row]) -> Iterator[Node]:
    for node in (node for piece in program.pieces for node in piece.node.lineage()):
        if node.step.function is numbers.read_sixties:
            (source,) = node.operands
            units = _distinct(checks.time_units, _values(source, rows))
            yield _check(checks.check_duration, source, shown=units)
        elif _takes_any_number(node):
            (source,) = node.operands
            values = _values(source, rows)
            yield _check(checks.check_one_number, source)
            if len(units := _distinct(checks.unit, values)) == 1 and units[0]:
                yield _check(checks.check_label, source, shown=_distinct(checks.label, values)[:20])


def _takes_any_number(node: Node) -> bool:
    """Rather than one that it knows by a label or a unit."""
    function, arguments = node.step
    if function is text.find:
        return arguments[0] in (tokens.NUMBER, tokens.DIGITS) and not node.operands[0].operands
    return function in (numbers.read_number, numbers.read_short)


def _of_cuts(program: Joined, rows: Sequence[Row]) -> Iterator[Node]:
    by_input: dict[str, tuple[Node, dict[str, Node]]] = {}
    for piece in program.pieces:
        whole, *steps = piece.node.lineage()
        cut = whole
        for step in steps:
            if step.step.function not in _CUTS:
                break
            cut = step
        if cut is whole:
            continue
        by_input.setdefault(whole.key, (whole, {}))[1][cut.key] = cut
        if cut is piece.node and (cut.step.function in _OPEN_ENDED or tokens.WORD in cut.step[1]):
            yield _check(checks.check_brackets, whole, cut)
            if all(re.fullmatch(r"\S+\.[A-Za-z]\w*", value) for value in _values(cut, rows)):
                yield _check(checks.check_dotted, cut)
    for whole, cuts in by_input.values():
        if len(cuts) > 1:
            yield _check(checks.check_apart, whole, *cuts.values())


def _check(function: Callable[..., None], *operands: Node, shown: tuple[str, ...] = ()) -> Node:
    return Node(Step(function, (shown,) if shown else ()), operands, (), 0)


def _values(node: Node, rows: Sequence[Row]) -> list[str]:
    return [value for row in rows if (value := node.evaluate(row))]


def _distinct(describe: Callable[[str], str], values: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(describe, values)))


def _passes(check: Node, rows: Sequence[Row]) -> bool:
    try:
        for row in rows:
            check.evaluate(row)
    except ValueError:
        return False
    return True
