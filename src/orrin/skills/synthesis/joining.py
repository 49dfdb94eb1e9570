"""The cheapest ways to spell all the outputs at once from constants and candidate pieces.

A state is an offset into each output. This is the intersection of the examples' graphs in
Gulwani's FlashFill, walked forwards with a beam instead of being built.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nsmallest
from operator import attrgetter
from typing import NamedTuple

from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.programs import Charges, Joined, Node, Piece

State = tuple[int, ...]

_PIECE = 0.4
_SPLIT_WORD, _SPLIT_NUMBER = 1.2, 2.0
_AFFIX = 1.0
_CHANGE_OF_SUBJECT = 0.6
_MOST_CONSTANTS, _LONG = 24, 200
_BEAM, _STATES, _MOST_OPTIONAL = 6, 4, 120


class _Edge(NamedTuple):
    end: State
    part: str | Piece
    bits: float
    charges: Charges
    subject: str = ""


class _Path(NamedTuple):
    cost: float
    parts: tuple[str | Piece, ...]
    paid: frozenset[str]
    subject: str = ""  # the moment that the last field came from


def constant_cost(text: str) -> float:
    """Punctuation is cheap, and words and numbers are better taken from the input."""
    words, numbers = re.findall(r"[^\W\d_]+", text), re.findall(r"\d+", text)
    return (
        0.3
        + 0.3 * len(text)
        + 1.9 * bool(words)
        + sum(0.8 * min(len(word), 8) - 0.4 for word in words)
        + sum(2.0 + 1.2 * min(len(number), 6) for number in numbers)
    )


class Joiner:
    def __init__(self, outputs: Sequence[str], nodes: Sequence[Node], budget: Budget) -> None:
        self._outputs, self._budget = outputs, budget
        self._goal = tuple(map(len, outputs))
        self._by_values: dict[tuple[str, ...], list[Node]] = defaultdict(list)
        for node in sorted(nodes, key=attrgetter("cost")):
            self._by_values[node.values].append(node)
        self._by_initials: dict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
        self._optional: list[tuple[str, ...]] = []
        # Optional pieces let the offsets drift apart, and long outputs have too many ways to drift.
        most_optional = _MOST_OPTIONAL if max(self._goal) <= _LONG else 0
        for values in self._by_values:
            if all(values):
                self._by_initials[tuple(value[0] for value in values)].append(values)
            elif any(values) and len(self._optional) < most_optional:
                self._optional.append(values)
        self._pieces_at: dict[State, list[_Edge]] = {}
        self._constants_at: dict[State, list[_Edge]] = {}

    def programs(self, paid: frozenset[str] = frozenset()) -> list[Joined]:
        """The cheapest first. `paid` is what another branch of the program already has."""
        paths = self._search(_Path(0.0, (), paid))
        # The beam drops a dear expression whose worth shows only in later pieces. So search again
        # with each such expression of the best programs paid for from the start.
        shared = {
            operand.key: operand
            for path in paths[:3]
            for part in path.parts
            if isinstance(part, Piece) and len(path.parts) > 1
            for operand in part.node.lineage()
            if not isinstance(operand.values[0], str)
        }
        for node in nsmallest(4, shared.values(), key=lambda node: -node.cost):
            owed = {key: bits for key, bits in node.charges.items() if key not in paid}
            paths += self._search(_Path(sum(owed.values()), (), paid.union(owed)))
        unique = {path.parts: path.cost for path in sorted(paths, key=lambda path: -path.cost)}
        return sorted((Joined(*each) for each in unique.items()), key=attrgetter("cost"))

    def variants(self, program: Joined) -> Iterator[Joined]:
        """The program with one piece swapped for another that the examples can't tell from it."""
        for at, part in enumerate(program.parts):
            for node in self._by_values[part.node.values][:12] if isinstance(part, Piece) else ():
                if isinstance(part, Piece) and node is not part.node:
                    parts = (
                        *program.parts[:at],
                        part._replace(node=node),
                        *program.parts[at + 1 :],
                    )
                    yield Joined(parts, program.cost + _owed(parts) - _owed(program.parts))

    def _search(self, start: _Path) -> list[_Path]:
        layers: dict[int, dict[State, list[_Path]]] = defaultdict(lambda: defaultdict(list))
        layers[0][(0,) * len(self._outputs)].append(start)
        for total in range(sum(self._goal)):
            if self._budget.exhausted:
                return []
            layer = {
                state: nsmallest(_BEAM, paths, key=attrgetter("cost"))
                for state, paths in layers.pop(total, {}).items()
            }
            for state in nsmallest(_STATES, layer, key=lambda state: layer[state][0].cost):
                edges = [*self._constants(state), *self._pieces(state)]
                self._budget.spend(50 + len(edges) * (10 + 3 * len(layer[state])))
                for end, paths in _extended(layer[state], edges).items():
                    layers[sum(end)][end] += paths
        return nsmallest(_BEAM, layers[sum(self._goal)][self._goal], key=attrgetter("cost"))

    def _constants(self, state: State) -> list[_Edge]:
        if state not in self._constants_at:
            common = _common_start(self._rests(state))
            edges = self._constants_at[state] = []
            self._budget.spend(len(common))
            for size in range(1, len(common) + 1):
                if len(edges) >= _MOST_CONSTANTS and size < len(common):
                    continue
                end = tuple(at + size for at in state)
                if end == self._goal or self._pieces(end):
                    bits = constant_cost(common[:size]) + self._split_cost(end)
                    edges.append(_Edge(end, common[:size], bits, {}))
        return self._constants_at[state]

    def _pieces(self, state: State) -> list[_Edge]:
        if state not in self._pieces_at:
            rests = self._rests(state)
            fits = [
                (values, "", "")
                for values in self._by_initials.get(tuple(rest[:1] for rest in rests), ())
                if all(map(str.startswith, rests, values))
            ]
            fits += [fit for values in self._optional for fit in _optional_fits(values, rests)]
            self._budget.spend(20 + 4 * len(self._optional))
            edges = self._pieces_at[state] = []
            for values, prefix, suffix in fits:
                extra = len(prefix + suffix)
                end = tuple(
                    at + (len(v) + extra if v else 0) for at, v in zip(state, values, strict=True)
                )
                bits = _PIECE + self._split_cost(end) * (1 if all(values) else 3)
                bits += sum(_AFFIX + constant_cost(affix) for affix in (prefix, suffix) if affix)
                nodes = self._by_values[values][: None if all(values) else 4]
                edges += [
                    _Edge(end, Piece(n, prefix, suffix), bits, n.charges, n.subject) for n in nodes
                ]
        return self._pieces_at[state]

    def _rests(self, state: State) -> list[str]:
        return [output[at:] for output, at in zip(self._outputs, state, strict=True)]

    def _split_cost(self, state: State) -> float:
        """Pieces seldom end in the middle of a word or number."""
        bits = 0.0
        for output, at in zip(self._outputs, state, strict=True):
            pair = output[at - 1 : at + 1] if 0 < at < len(output) else ""
            if pair.isdigit() or (pair and at in _inside_decimals(output)):
                bits += _SPLIT_NUMBER
            elif pair.isalpha() and not (pair[0].islower() and pair[1].isupper()):
                bits += _SPLIT_WORD
        return bits / len(state)


@lru_cache(maxsize=64)
def _inside_decimals(output: str) -> frozenset[int]:
    """An offset inside each decimal number. The dots of a date or an address make none."""
    numbers = re.finditer(r"(?<![\w.])(\d+(?=\.)|\.(?=\d))\.?\d+(?!\.?\d)", output)
    return frozenset(found.end(1) for found in numbers)


def _extended(paths: Sequence[_Path], edges: Sequence[_Edge]) -> dict[State, list[_Path]]:
    options: dict[State, list[tuple[float, _Path, _Edge]]] = defaultdict(list)
    for path in paths:
        paid = path.paid
        follows_constant = bool(path.parts) and isinstance(path.parts[-1], str)
        for edge in edges:
            if edge.charges or not follows_constant:
                owed = sum([bits for key, bits in edge.charges.items() if key not in paid])
                if edge.subject != path.subject and edge.subject and path.subject:
                    owed += _CHANGE_OF_SUBJECT
                options[edge.end].append((path.cost + edge.bits + owed, path, edge))
    return {
        end: [
            _Path(
                cost,
                (*path.parts, edge.part),
                path.paid.union(edge.charges),
                edge.subject or path.subject,
            )
            for cost, path, edge in nsmallest(_BEAM, each, key=lambda option: option[0])
        ]
        for end, each in options.items()
    }


def _optional_fits(
    values: tuple[str, ...], rests: Sequence[str]
) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Whether a piece that some examples lack fits next, and what comes and goes with it."""
    present = [(value, rest) for value, rest in zip(values, rests, strict=True) if value]
    size = present[0][1].find(present[0][0], 0, len(present[0][0]) + 8)
    prefix = present[0][1][:size]
    if size < 0 or not all(rest.startswith(prefix + value) for value, rest in present):
        return
    following = _common_start([rest[size + len(value) :][:8] for value, rest in present])
    for suffix in (following[:end] for end in range(len(following) + 1)):
        # Words that only one example vouches for would be that example learnt by heart.
        if len(present) > 1 or not re.search(r"[^\W_]", prefix + suffix):
            yield values, prefix, suffix


def _common_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((at for at, each in enumerate(first) if each != last[at]), None)]


def _owed(parts: Sequence[str | Piece]) -> float:
    charges: Charges = {}
    for part in parts:
        if isinstance(part, Piece):
            charges = part.node.charges | charges
    return sum(charges.values())
