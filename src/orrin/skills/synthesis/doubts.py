"""What inputs with no known output say about programs that all fit the examples."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.programs import Example, Program, Row
from orrin.skills.synthesis.shapes import shape, varied

_PLAUSIBLE = 2.5  # bits dearer than the best
_MOST_RIVALS, _MOST_ROWS, _MOST_DOUBTS = 24, 200, 10
_BLANK, _MISSHAPEN = 2.0, 1.0  # bits, if every row came out so


@dataclass(frozen=True)
class Doubt:
    """A row on which plausible programs disagree. The chosen program's output is first."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


def weigh(
    programs: Sequence[Program], examples: Sequence[Example], others: Sequence[Row], budget: Budget
) -> tuple[Program, tuple[Doubt, ...]]:
    """The program whose outputs look most like the examples', and the rows worth asking about."""
    known = {example.inputs for example in examples}
    rows = varied([row for row in dict.fromkeys(others) if row not in known], tuple)[:_MOST_ROWS]
    if not rows:
        return programs[0], ()
    shapes = {shape(example.output) for example in examples}
    rivals: dict[tuple[str, ...], tuple[float, Program]] = {}
    for program in programs[:_MOST_RIVALS]:
        budget.spend(0)
        outputs = tuple(program.evaluate(row) for row in rows)
        odd = sum(_MISSHAPEN if out else _BLANK for out in outputs if shape(out) not in shapes)
        rivals.setdefault(outputs, (program.cost + odd / len(rows), program))
    ranked = sorted(rivals, key=lambda outputs: rivals[outputs][0])
    least, best = rivals[ranked[0]]
    weights = {
        outputs: 2 ** (least - rivals[outputs][0])
        for outputs in ranked
        if rivals[outputs][0] <= least + _PLAUSIBLE
    }
    return best, _doubts(rows, weights)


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
