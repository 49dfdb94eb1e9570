"""What inputs with no known output say about programs that all fit the examples."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.helpers.checks import shape
from orrin.skills.synthesis.programs import Example, Program, Row
from orrin.skills.synthesis.shapes import varied

_PLAUSIBLE = 2.5  # bits dearer than the best
_MOST_RIVALS, _MOST_ROWS, _MOST_DOUBTS = 24, 200, 10
_MOST_VOTERS = 8
_BLANK, _MISSHAPEN = 2.0, 1.0  # bits, if every row came out so


@dataclass(frozen=True)
class Doubt:
    """A row on which plausible programs disagree. The chosen program's output is first."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


class Rival(NamedTuple):
    """Another program that fits the examples, and how likely it is beside the chosen one."""

    weight: float
    program: Program


def weigh(
    programs: Sequence[Program], examples: Sequence[Example], others: Sequence[Row], budget: Budget
) -> tuple[Program, list[Rival], tuple[Doubt, ...]]:
    """The program whose outputs look most like the examples', its rivals, and rows to ask about."""
    known = {example.inputs for example in examples}
    rows = varied([row for row in dict.fromkeys(others) if row not in known], tuple)[:_MOST_ROWS]
    shapes = {shape(example.output) for example in examples}
    scored = []
    for program in programs[:_MOST_RIVALS]:
        budget.spend(0)
        outputs = tuple(program.evaluate(row) for row in rows)
        odd = sum(_MISSHAPEN if out else _BLANK for out in outputs if shape(out) not in shapes)
        scored.append((program.cost + odd / max(len(rows), 1), program, outputs))
    scored.sort(key=lambda each: each[0])
    least, best, _ = scored[0]
    rivals: list[Rival] = []
    weights: dict[tuple[str, ...], float] = {}
    for cost, program, outputs in scored:
        if cost <= least + _PLAUSIBLE:
            rivals.append(Rival(2 ** (least - cost), program))
            weights.setdefault(outputs, rivals[-1].weight)
    return best, rivals[1:_MOST_VOTERS], _doubts(rows, weights)


def _doubts(rows: Sequence[Row], weights: dict[tuple[str, ...], float]) -> tuple[Doubt, ...]:
    """By the entropy of the answer, but a row that parts the rivals in a new way comes first."""
    scored, asked = [], set()
    for at, row in enumerate(rows):
        votes: dict[str, float] = defaultdict(float)
        for outputs, weight in weights.items():
            votes[outputs[at]] += weight / sum(weights.values())
        # That some rival gives up on the row is no reason to doubt an answer.
        answers = [answer for place, answer in enumerate(votes) if answer or not place]
        if len(answers) > 1:
            parting = tuple(list(votes).index(outputs[at]) for outputs in weights)
            entropy = -sum(share * math.log2(share) for share in votes.values())
            scored.append((parting in asked, -entropy, at, Doubt(row, tuple(answers))))
            asked.add(parting)
    return tuple(doubt for *_, doubt in sorted(scored)[:_MOST_DOUBTS])
