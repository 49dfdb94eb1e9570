"""An example with a typing slip: the others agree on a much simpler rule that nearly gives it."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import combinations, islice

from orrin.base.errors import SkillError
from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.programs import Choice, Example, Program
from orrin.skills.synthesis.search import Search

_FEWEST_EXAMPLES, _LEARNED_FROM = 3, 4
_MUCH_SIMPLER = 5.0  # bits
_MOST_MISTYPED = 2  # characters


def refuse_a_slip(examples: Sequence[Example], best: Program | None, budget: Budget) -> None:
    """`best` fits every example. If there is none, the odd example need not be a near miss."""
    distinct = list(dict.fromkeys(examples))
    if len(distinct) < _FEWEST_EXAMPLES or _varies_a_constant(best):
        return
    if best and best.cost < _MUCH_SIMPLER:
        return
    first = distinct[:_LEARNED_FROM]
    rules = [
        rule
        for kept in combinations(first, len(first) - 1)
        for rule in Search(budget).simple_programs(kept)[:1]
    ]
    for rule in sorted(rules, key=lambda rule: rule.cost):
        missed = list(islice((e for e in distinct if rule.evaluate(e.inputs) != e.output), 2))
        if len(missed) != 1 or not (suggested := rule.evaluate(missed[0].inputs)):
            continue
        (odd,) = missed
        is_near = _is_near(suggested, odd.output)
        if best and not (is_near and best.cost - rule.cost >= _MUCH_SIMPLER):
            return
        raise SkillError(
            f"{'' if best else 'No rule was found that fits every example. '}"
            f"Example {examples.index(odd) + 1} may have a slip: it gives {odd.output[:200]!r}, "
            f"where the others suggest {suggested[:200]!r}. "
            "Correct it, or if it is meant, add another like it."
        )


def _varies_a_constant(program: Program | None) -> bool:
    """As "1 item" and "2 items" do. The search allows that only on good evidence."""
    if not isinstance(program, Choice):
        return False
    branches = ([p.node.key for p in b.pieces] for b in (program.then, program.otherwise))
    fewer, more = sorted(branches, key=len)
    return fewer == [key for key in more if key in fewer]


def _is_near(one: str, other: str) -> bool:
    """A character or two are wrong, or two words or numbers have changed places."""
    ours, theirs = (re.split(r"(\W+)", each) for each in (one, other))
    if sorted(ours) == sorted(theirs) and sum(map(str.__ne__, ours, theirs)) == 2:
        return True
    edits = SequenceMatcher(None, one, other).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal") <= _MOST_MISTYPED
