"""Python from a few examples, with no LLM.

>>> found = synthesise([(["Ada Byron"], "Byron, A."), (["Alan Turing"], "Turing, A."),
...                     (["Grace Hopper"], "Hopper, G.")])
>>> found.description
'Write the last word in the input, then ", ", then the first character of the input, then ".".'
"""

from collections.abc import Sequence
from dataclasses import dataclass

from orrin.base.errors import SkillError
from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.doubts import Doubt, weigh
from orrin.skills.synthesis.guards import guard
from orrin.skills.synthesis.programs import Example, Row
from orrin.skills.synthesis.search import Search
from orrin.skills.synthesis.slips import refuse_a_slip
from orrin.skills.synthesis.source import write_source
from orrin.skills.synthesis.wording import describe

__all__ = ["Doubt", "Synthesis", "synthesise"]

MOST_EXAMPLES = 10_000
MOST_INPUTS = 20
LONGEST_TEXT = 2_000
MOST_OTHERS = 20_000  # the rest are not looked at


@dataclass(frozen=True)
class Synthesis:
    source: str  # a self-contained module that defines `run(*inputs)`
    description: str
    doubts: tuple[Doubt, ...]  # the most informative first


def synthesise(
    examples: Sequence[tuple[Sequence[str], str]],
    *,
    others: Sequence[Sequence[str]] = (),
    seconds: float = 10,
) -> Synthesis:
    """The likeliest program that fits every example. `others` are inputs with no known output."""
    budget = Budget(seconds)
    checked = _checked(examples)
    programs = Search(budget).programs(checked)
    if not programs and budget.hurried:
        raise budget.time_up()
    refuse_a_slip(checked, programs[0] if programs else None, budget.renewed())
    if not programs:
        raise SkillError(
            "No rule was found that fits every example. Check them for a slip, or add more: "
            "an output must be made from its inputs and from text that other outputs share."
        )
    width = len(checked[0].inputs)
    rows = [tuple(row) for row in others[:MOST_OTHERS] if len(row) == width]
    rows = [row for row in rows if max(map(len, row)) <= LONGEST_TEXT]
    program, rivals, doubts = weigh(programs, checked, rows, budget)
    gives_nothing = any("".join(row).strip() and not output for row, output in checked)
    source = write_source(
        program, width, may_give_nothing=gives_nothing, guard=guard(program, rivals, checked)
    )
    return Synthesis(source, describe(program, width), doubts)


def _checked(examples: Sequence[tuple[Sequence[str], str]]) -> list[Example]:
    if not 0 < len(examples) <= MOST_EXAMPLES:
        raise SkillError(f"Give 1 to {MOST_EXAMPLES:,} examples, not {len(examples):,}.")
    checked: list[Example] = []
    first_seen: dict[Row, int] = {}
    for at, (inputs, output) in enumerate(examples):
        which = f"Example {at + 1}"
        if isinstance(inputs, str) or not all(isinstance(t, str) for t in (*inputs, output)):
            raise SkillError(f"{which} must be a list of input strings and an output string.")
        if not 0 < len(inputs) <= MOST_INPUTS:
            raise SkillError(f"{which} has {len(inputs)} inputs; give 1 to {MOST_INPUTS}.")
        if checked and len(inputs) != (width := len(checked[0].inputs)):
            raise SkillError(f"{which} has {len(inputs)} inputs, but example 1 has {width}.")
        if max(map(len, (*inputs, output))) > LONGEST_TEXT:
            raise SkillError(f"{which} has a text of over {LONGEST_TEXT:,} characters.")
        checked.append(Example(tuple(inputs), output))
        first = first_seen.setdefault(tuple(inputs), at)
        if checked[first].output != output:
            raise SkillError(
                f"Examples {first + 1} and {at + 1} contradict each other: "
                "they have the same inputs and different outputs."
            )
    return checked
