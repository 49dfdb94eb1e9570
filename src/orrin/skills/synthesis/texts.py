"""The search for parts of the inputs, up to three steps deep.

Expressions that agree on every example are one candidate, and only the cheapest is built upon.
"""

import re
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from operator import attrgetter

from orrin.skills.synthesis import tokens
from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.cuts import Offer, Texts, cuts
from orrin.skills.synthesis.helpers.dates import read_date
from orrin.skills.synthesis.helpers.text import join_all
from orrin.skills.synthesis.programs import Node, Step
from orrin.skills.synthesis.rewrites import CASES, FINAL, Rewriter, across

OPTIONAL = 2.0  # for giving nothing on some example
_RIVALS, _RIVAL_BITS = 5, 2.5
# For each step after the first: how many nodes are built upon for being cheap, and how many for
# beginning or ending with something that the outputs have.
_BEAMS = ((20, 36), (0, 20))
_DECIMAL = re.compile(r"-?\d+\.\d+")
_by_cost = attrgetter("cost")


class TextSearch:
    def __init__(self, inputs: Sequence[Node], outputs: Texts, budget: Budget) -> None:
        self._outputs, self._budget = outputs, budget
        self._folded = [output.lower() for output in outputs]
        self._rewriter = Rewriter(outputs)
        self._found: dict[Texts, list[Node]] = {}
        self._grown: set[Texts] = set()
        for node in inputs:
            self._found.setdefault(node.values, []).append(node)
        for node in across(inputs):
            if all(node.values):
                self._found.setdefault(node.values, [node])
        for node in inputs:
            self._grow(node)
            self._add(node, self._rewriter.of_input(node.values))
        for cheap, promising in _BEAMS:
            fresh = [
                n
                for n in self.cheapest()
                if n.values not in self._grown and n.step.function not in FINAL
            ]
            for node in dict.fromkeys([*fresh[:cheap], *self._promising(fresh, promising)]):
                self._grow(node)
        self._finish()

    def cheapest(self) -> list[Node]:
        return sorted((nodes[0] for nodes in self._found.values()), key=_by_cost)

    def usable(self) -> list[Node]:
        """Every node whose values are all in the outputs, in whatever case is needed."""
        usable = []
        for values, nodes in self._found.items():
            if not self._occurs(values) or (nodes[0].operands and not _has_term(values)):
                continue
            rivals = [node for node in nodes if node.cost <= nodes[0].cost + _RIVAL_BITS]
            if all(map(str.__contains__, self._outputs, values)):
                usable += rivals
            if any(value.lower() != value.upper() for value in values):
                for bits, case in CASES:
                    cased = tuple(map(case, values))
                    if all(map(str.__contains__, self._outputs, cased)):
                        # A case that one piece needs is then applied to all that can take it.
                        usable += [
                            Node(Step(case), (node,), cased, bits, repeat=-0.05) for node in rivals
                        ]
        return usable

    def _occurs(self, values: Texts) -> bool:
        return all(map(str.__contains__, self._folded, map(str.lower, values)))

    def _grow(self, node: Node) -> None:
        if self._budget.spent:
            return
        self._grown.add(node.values)
        self._add(node, cuts(node.values, wide=not node.operands))
        self._add(node, self._rewriter.rewrites(node.values))

    def _add(self, operand: Node, offers: Iterable[Offer]) -> None:
        blanks, offered = operand.values.count(""), 0
        toll = self._toll(operand)
        for own_bits, function, arguments, values in offers:
            offered, bits = offered + 1, own_bits + toll
            if values == operand.values or not any(values):
                continue
            if values.count("") > blanks:
                bits += OPTIONAL
            nodes = self._found.setdefault(values, [])
            if len(nodes) < _RIVALS or operand.cost + bits < nodes[-1].cost:
                nodes.append(Node(Step(function, arguments), (operand,), values, bits))
                nodes.sort(key=_by_cost)
                del nodes[_RIVALS:]
        self._budget.spend(
            offered * (6 + len(operand.values) + sum(map(len, operand.values)) // 40)
        )

    def _toll(self, node: Node) -> float:
        """What any step on the node costs extra."""
        if node.operands:
            # Joining loses the text's own separators, which are the surer places to cut at.
            return 1.0 if node.step.function is join_all and node.step.arguments[1] else 0
        # A number or date is better read than cut up, as the next may be written otherwise.
        texts = node.values
        if all(map(_DECIMAL.fullmatch, texts)):
            return 2.2
        is_spelt = all(tokens.CALENDAR_WORD.search(output) for output in self._outputs)
        return 1.5 if is_spelt and all(map(_is_only_a_date, texts)) else 0

    def _promising(self, nodes: Sequence[Node], most: int) -> list[Node]:
        """The cheapest node for each way of beginning or ending as part of the outputs does."""
        worth: dict[tuple[int, Texts], tuple[float, Node]] = {}
        backwards = [output[::-1] for output in self._folded]
        nodes = nodes[:3000]
        for node in nodes:
            if self._occurs(node.values):
                continue
            for way, outputs in ((1, self._folded), (-1, backwards)):
                heads = []
                for value, output in zip(node.values, outputs, strict=True):
                    heads.append(_head(value.lower()[::way], output))
                    if value and not heads[-1]:
                        break
                else:
                    size = sum(min(len(head), 8) for head in heads) / len(heads)
                    worth.setdefault((way, tuple(heads)), (node.cost - 0.8 * size, node))
        self._budget.spend(15 * len(nodes))
        return [node for _, node in nsmallest(most, worth.values(), key=lambda pair: pair[0])]

    def _finish(self) -> None:
        """One step more for parts that the outputs have with other punctuation, or padded."""
        bare = [_bare(output) for output in self._outputs]
        near = [
            node
            for node in self.cheapest()[:4000]
            if all(map(str.__contains__, bare, map(_bare, node.values))) and _has_term(node.values)
        ]
        altered = [n for n in near if n.values not in self._grown and not self._occurs(n.values)]
        for node in nsmallest(15, altered, key=lambda n: n.cost - min(map(len, n.values)) / 3):
            self._add(node, self._rewriter.rewrites(node.values))
        for node in [node for node in near if self._occurs(node.values)][:20]:
            self._add(node, self._rewriter.paddings(node.values))
        self._budget.spend(30_000)


def _is_only_a_date(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{3,}", tokens.CALENDAR_WORD.sub("", text))
    return not words and "day" in read_date(text)


def _head(value: str, output: str) -> str:
    """The longest start of the value, up to a dozen characters, that is in the output."""
    size = 0
    while size < min(len(value), 12) and value[: size + 1] in output:
        size += 1
    return value[:size]


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _has_term(values: Texts) -> bool:
    return any(character.isalnum() for value in values for character in value)
