"""Programs as trees, what they cost to describe, and what they give.

Costs are in bits, roughly: a step that people often mean is cheap. A program pays once for what it
uses twice, so the cheapest is the one that treats its parts alike.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

Row = tuple[str, ...]
Charges = dict[str, float]

REPEAT = 0.4  # the share of its cost that a step pays when it is used again, on something else


class Example(NamedTuple):
    inputs: Row
    output: str


class Step(NamedTuple):
    """A helper or a method of `str`, and the arguments that follow its operands."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()


def column(index: int) -> int:
    """Marks the step that reads an input."""
    return index


@dataclass(eq=False)
class Node:
    """An expression, with its value on each example."""

    step: Step
    operands: tuple["Node", ...]
    values: tuple[Any, ...]
    bits: float
    # Choices of style, paid once by a program however many of its nodes make them.
    habits: Charges | None = None
    repeat: float = REPEAT
    cost: float = field(init=False)

    def __post_init__(self) -> None:
        self.cost = self.bits + sum(operand.cost for operand in self.operands)

    def then(
        self,
        bits: float,
        function: Callable[..., Any],
        *arguments: Any,
        habits: Charges | None = None,
    ) -> "Node":
        values = tuple([function(value, *arguments) for value in self.values])
        return Node(Step(function, arguments), (self,), values, bits, habits)

    @cached_property
    def key(self) -> str:
        return f"{self._step_key}[{','.join(operand.key for operand in self.operands)}]"

    @cached_property
    def charges(self) -> Charges:
        charges: Charges = {}
        for operand in self.operands:
            charges |= operand.charges
        if self._step_key in charges:
            charges[self.key] = self.bits
        else:
            charges[self.key] = self.bits * self.repeat
            charges[self._step_key] = self.bits * (1 - self.repeat)
        return charges | (self.habits or {})

    @cached_property
    def subject(self) -> str:
        """The key of the moment that this is a field of, if any."""
        if isinstance(self.values[0], dict):
            return self.key
        return self.operands[0].subject if self.operands else ""

    @property
    def _step_key(self) -> str:
        return f"{self.step.function.__name__}{self.step.arguments!r}"

    def lineage(self) -> Iterator["Node"]:
        """Each node that this one needs, before those that need it, and then itself."""
        for operand in self.operands:
            yield from operand.lineage()
        yield self

    def evaluate(self, row: Row) -> Any:
        if not self.operands:
            return row[self.step.arguments[0]]
        operands = [operand.evaluate(row) for operand in self.operands]
        return self.step.function(*operands, *self.step.arguments)


def input_nodes(examples: Sequence[Example]) -> list[Node]:
    columns = zip(*(example.inputs for example in examples), strict=True)
    return [Node(Step(column, (at,)), (), values, 0.1) for at, values in enumerate(columns)]


def combine(
    bits: float, function: Callable[..., Any], *operands: Node, arguments: tuple[Any, ...] = ()
) -> Node:
    rows = zip(*(operand.values for operand in operands), strict=True)
    values = tuple(function(*row, *arguments) for row in rows)
    return Node(Step(function, arguments), operands, values, bits)


class Piece(NamedTuple):
    """Part of the output. The prefix and suffix are written only if the node gives something."""

    node: Node
    prefix: str = ""
    suffix: str = ""


@dataclass(frozen=True)
class Joined:
    """Constants and pieces, end to end."""

    parts: tuple[str | Piece, ...]
    cost: float

    @cached_property
    def pieces(self) -> list[Piece]:
        return [part for part in self.parts if isinstance(part, Piece)]

    @cached_property
    def required(self) -> list[Node]:
        """What every example had. A row that lacks one of these is not a row for this rule."""
        nodes = [piece.node for piece in self.pieces if all(piece.node.values)]
        # One blank cell among several is no reason to drop the others.
        cells = {node.key for node in nodes if not node.operands}
        return [node for node in nodes if node.operands or len(cells) == 1]

    def evaluate(self, row: Row) -> str:
        written = []
        for part in self.parts:
            if isinstance(part, str):
                written.append(part)
            elif value := part.node.evaluate(row):
                written.append(part.prefix + value + part.suffix)
            elif part.node in self.required:
                return ""
        return "".join(written)


@dataclass(frozen=True)
class Choice:
    test: Node
    then: "Program"
    otherwise: "Program"
    cost: float

    @property
    def pieces(self) -> list[Piece]:
        return [*self.then.pieces, *self.otherwise.pieces]

    def evaluate(self, row: Row) -> str:
        return (self.then if self.test.evaluate(row) else self.otherwise).evaluate(row)


Program = Joined | Choice
