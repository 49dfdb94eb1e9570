"""What the examples showed, for a skill to check other rows against."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.skills.synthesis.assumptions import assumptions
from orrin.skills.synthesis.doubts import Rival
from orrin.skills.synthesis.helpers import checks, dates, numbers
from orrin.skills.synthesis.programs import Choice, Example, Joined, Node, Program, Row

_MOST_KEPT = 4_000  # characters of shapes, and of forms
_FIXED_WIDTH_FROM = 6  # digits, as in a date or a phone number


@dataclass(frozen=True)
class Guard:
    shapes: tuple[Row, ...]
    """A row of one of these shapes is taken to be like the examples."""
    rivals: Sequence[Rival]
    forms: tuple[str, ...]
    counts_digits: bool
    numeric_inputs: dict[int, tuple[tuple[str, ...], str | None]]
    """For each input that is read as a number: its notations, and its unit if it had only one."""
    open_dates: Sequence[int]
    """Inputs that are read as dates, and never showed the order of day and month."""
    assumptions: dict[Joined, list[Node]]


def guard(program: Program, rivals: Sequence[Rival], examples: Sequence[Example]) -> Guard:
    outputs = [example.output for example in examples if example.output]
    counts_digits = len({checks.form(output, True) for output in outputs}) == 1 and (
        sum(map(str.isdigit, outputs[0])) >= _FIXED_WIDTH_FROM
    )
    shapes = dict.fromkeys(tuple(map(checks.shape, example.inputs)) for example in examples)
    forms = dict.fromkeys(checks.form(output, counts_digits) for output in outputs)
    is_numeric = all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", output) for output in outputs)
    return Guard(
        tuple(shapes)[: _fitting(["".join(row) for row in shapes])],
        rivals,
        tuple(forms)[: _fitting(list(forms))],
        counts_digits,
        {
            at: _numbers_shown([example.inputs[at] for example in examples])
            for at in sorted(_numeric_inputs(program, gives_a_number=is_numeric))
        },
        [
            at
            for at in sorted(_date_inputs(program))
            if not any(re.search(checks.DAY_AND_MONTH, e.inputs[at]) for e in examples)
        ],
        assumptions(program, examples),
    )


def _fitting(texts: Sequence[str]) -> int:
    return _MOST_KEPT // (max(map(len, texts), default=0) + 10)


def _numeric_inputs(program: Program, *, gives_a_number: bool) -> set[int]:
    read = [
        node
        for node in _nodes(program)
        if node.step.function in (numbers.read_number, numbers.read_short)
        or (gives_a_number and _picks_a_number(node))
    ]
    return _inputs_of(read)


def _date_inputs(program: Program) -> set[int]:
    readers = (dates.read_date, dates.read_moment)
    return _inputs_of([node for node in _nodes(program) if node.step.function in readers])


def _inputs_of(nodes: Sequence[Node]) -> set[int]:
    return {leaf.step.arguments[0] for n in nodes for leaf in n.lineage() if not leaf.operands}


def _picks_a_number(node: Node) -> bool:
    """From texts that have just one, so that a second is more likely a part of it."""
    source = node.operands[0] if node.operands else None
    if source is None or source.operands:
        return False
    return all(len(re.findall(r"[0-9][0-9.,]*", value)) == 1 for value in source.values)


def _nodes(program: Program) -> list[Node]:
    if isinstance(program, Choice):
        return [*program.test.lineage(), *_nodes(program.then), *_nodes(program.otherwise)]
    return [node for piece in program.pieces for node in piece.node.lineage()]


def _numbers_shown(texts: Sequence[str]) -> tuple[tuple[str, ...], str | None]:
    notations = dict.fromkeys(name for text in texts for name in checks.notations(text))
    units = {checks.unit(text) for text in texts if re.search("[0-9]", text)}
    return tuple(notations), units.pop() if len(units) == 1 else None
