"""Candidates that read a number, reckon with it, and write it in the outputs' style."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import reduce
from itertools import permutations, product

from orrin.skills.synthesis import tokens
from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.cuts import Texts
from orrin.skills.synthesis.helpers import numbers as helpers
from orrin.skills.synthesis.programs import Node, combine

_STEPS = {
    "10": 2.0, "1": 2.0, "100": 2.1, "5": 2.2, "1000": 2.2, "0.5": 2.3, "0.1": 2.4, "0.01": 2.4,
    "50": 2.6, "0.25": 2.8, "25": 2.8, "0.05": 2.9, "20": 2.9, "500": 2.9, "10000": 2.9, "2": 3.2,
    "0.001": 3.0, "15": 3.4, "200": 3.4, "250": 3.4, "5000": 3.4, "100000": 3.4, "1000000": 3.4,
    "0.2": 3.6, "30": 3.6, "0.0001": 3.6, "2.5": 4.0, "3": 4.2, "4": 4.2, "50000": 4.0,
}  # fmt: skip
_STEPS_AFTER_SCALING = {step: _STEPS[step] for step in ("1", "0.5", "0.1")}
_WAYS = {
    "nearest": 0.0,
    "down": 0.2,
    "up": 0.5,
    "towards zero": 0.6,
    "away from zero": 0.9,
    "half to even": 1.0,
}
_OFFSETS = (
    ("10", "5"), ("100", "50"), ("50", "25"), ("20", "10"), ("1000", "500"), ("1", "0.5"),
    ("5", "1"), ("10", "1"), ("100", "1"), ("2", "1"),
)  # fmt: skip
_FACTORS = {
    "100": 2.2, "1000": 2.2, "10": 2.6, "1000000": 2.6, "60": 3.2, "1024": 3.2, "1000000000": 3.2,
    "3600": 3.6, "1048576": 3.6, "2": 3.6, "12": 4.0, "10000": 4.0, "1073741824": 4.0,
}  # fmt: skip
_BARE = re.compile(rf"\s*[-+(]?[$€£¥]?\s*(?:{tokens.NUMBER}|\.\d+)(?:[eE][-+]?\d+)?\s*[%)]?\s*")
_RANGE = r"\d\W{0,2}(?:-|\u2013|\bto\b|, |\.\.)\W{0,3}\d"
_DECIMALS = r"(?:\d[.,]|(?<![\w.])\.)(?=(\d+))"
_UNUSUAL_STEP = 4.4
_MOST_SOURCES = 8


class NumberSearch:
    def __init__(self, outputs: Texts, budget: Budget) -> None:
        self._outputs, self._budget = outputs, budget
        self._shown = [_numbers_in(output) for output in outputs]
        decimals = {len(each) for text in outputs for each in re.findall(_DECIMALS, text)}
        self._places = sorted({0, *decimals})[:6]
        self._digits = sum(each.isdigit() for output in set(outputs) for each in output)
        self._is_clock = all(re.search(r"\d:\d\d", output) for output in outputs)
        self._formats = self._formats_shown()
        self._steps = dict.fromkeys(_steps_shown(outputs), _UNUSUAL_STEP) | _STEPS
        # The ends of a range belong together: one is rounded, and the other is a step from it.
        self._lone = 1.5 if all(re.search(_RANGE, output) for output in outputs if output) else 0

    def usable(self, texts: Sequence[Node], quantities: Sequence[Node]) -> list[Node]:
        """`texts` are in order of cost; `quantities` are digits that come from dates."""
        if not any(self._shown):
            return []
        sources = read_numbers(texts)
        sources += [each.then(0.2, helpers.read_number, ".") for each in quantities]
        sources = [source for source in sources if any(v is not None for v in source.values)]
        numbers = []
        for rank, source in enumerate(sources):
            self._budget.spend(400 * min(len(self._shown[0]), 12))
            numbers += [source, *self._changed(source, thorough=rank < 2)]
        for left, right in permutations(sources[:4], 2):
            for bits, function in (
                (3.0, helpers.add),
                (3.2, helpers.subtract),
                (3.2, helpers.multiply),
                (3.6, helpers.divide),
            ):
                result = combine(bits, function, left, right)
                numbers += [result, result.then(2.0, helpers.multiply, "100")]
            numbers.append(combine(3.0, helpers.add, left.then(3.0, helpers.multiply, "12"), right))
            numbers.append(combine(3.0, helpers.add, left, right).then(2.0, helpers.divide, "2"))
            change = combine(3.0, helpers.divide, combine(2.0, helpers.subtract, right, left), left)
            numbers.append(change.then(1.0, helpers.multiply, "100"))
        cells = [each for each in sources if not each.operands[0].operands]
        if len({each.operands[0] for each in cells}) == len(cells) > 2:
            total = reduce(lambda so_far, cell: combine(1.5, helpers.add, so_far, cell), cells)
            numbers += [total, total.then(2.0, helpers.divide, str(len(cells)))]
        self._budget.spend(20 * len(numbers))
        shown = sorted(filter(self._is_shown, numbers), key=lambda node: node.cost)[:120]
        self._budget.spend(8 * len(shown) * len(self._formats))
        written = [node for number in shown for node in self._written(number)]
        return written + [node for source in sources[:2] for node in self._notations(source)]

    def _changed(self, source: Node, *, thorough: bool) -> Iterator[Node]:
        yield from _rounded(source, self._steps, ranges=True)
        yield from self._fitted(source)
        if thorough:
            yield from _offset_roundings(source)
        if any(value is not None and value < 0 for value in source.values):
            yield source.then(2.5, helpers.magnitude)
        yield source.then(3.5, helpers.multiply, "-1")
        yield from (source.then(4.0, helpers.significant, digits) for digits in range(1, 5))
        for factor, bits in _FACTORS.items():
            for function in (helpers.multiply, helpers.divide):
                scaled = source.then(bits, function, factor)
                yield scaled
                if thorough:
                    yield from _rounded(scaled, _STEPS_AFTER_SCALING, ranges=False)
        yield source.then(3.0, helpers.add, "-32").then(3.0, helpers.divide, "1.8")
        yield source.then(3.0, helpers.multiply, "1.8").then(3.0, helpers.add, "32")
        yield from _in_mixed_units(source)
        if thorough:
            for step, way in product(("1", "5", "10", "50", "100", "1000"), ("down", "up")):
                rounded = source.then(_STEPS[step] + _WAYS[way], helpers.round_to, step, way)
                yield from self._fitted(rounded, scale=False)

    def _fitted(self, source: Node, *, scale: bool = True) -> Iterator[Node]:
        """Adds, or multiplies by, whatever constant leads to a number in every output."""
        pairs = [
            (x, shown) for x, shown in zip(source.values, self._shown, strict=True) if x is not None
        ]
        distinct = len({x for x, _ in pairs})
        if distinct < 2:
            return
        (first, shown), rest = max(pairs, key=lambda pair: abs(pair[0])), pairs
        for target in sorted(shown)[:12]:
            gap = target - first
            # To add 1000 to 234 is only to write a 1 before it, and goes wrong on 1234.
            is_prefix = abs(first) >= 100 and _plain(target).endswith(_plain(first))
            if gap and not is_prefix and all(abs(x + gap) in numbers for x, numbers in rest):
                yield source.then(_constant_bits(gap), helpers.add, _plain(gap))
            for digits in range(1, 7) if scale and target else ():
                factor = Decimal(f"{target / first:.{digits - 1}e}")
                scaled = source.then(_constant_bits(factor) + 1.5, helpers.multiply, _plain(factor))
                # A constant of many digits can be made to fit a few short numbers by chance.
                if factor != 1 and self._digits > digits + 2 and self._is_shown(scaled):
                    yield scaled
                    break
            if scale and distinct > 2:
                yield from self._affine(source, pairs, first, target)

    def _affine(
        self, source: Node, pairs: Sequence[tuple[Decimal, set[Decimal]]], x: Decimal, y: Decimal
    ) -> Iterator[Node]:
        other, shown = next(pair for pair in pairs if pair[0] != x)
        for target in sorted(shown)[:4]:
            factor = Decimal(f"{(target - y) / (other - x):.1e}")
            gap = (y - factor * x).to_integral_value()
            if gap and factor not in (0, 1) and self._digits > 6:
                scaled = source.then(_constant_bits(factor) + 2, helpers.multiply, _plain(factor))
                yield scaled.then(_constant_bits(gap) + 2, helpers.add, _plain(gap))

    def _is_shown(self, number: Node) -> bool:
        for value, shown in zip(number.values, self._shown, strict=True):
            if value is not None and not any(
                helpers.round_to(abs(value), f"1e-{places}") in shown for places in self._places
            ):
                return False
        # Rounding far enough makes any numbers zero, and explains nothing.
        return any(number.values)

    def _formats_shown(self) -> list[tuple[float, tuple[object, ...]]]:
        text = "\n".join(self._outputs)
        most = self._places[-1]
        decimals: list[tuple[float, int | None, int]] = [(0.0, None, 0)]
        for places in self._places:
            decimals.append((0.2 if places == 0 else 0.1, places, places))
            if places:
                decimals.append((0.9, None, places))
                decimals += [(0.6 + 0.2 * kept, places, kept) for kept in range(min(places, 3))]
        widths = {len(each) for each in re.findall(r"(?<![\d.,])0\d+", text)}
        widths |= {2} if self._is_clock else set()
        widths |= {0} if re.search(r"(?<![\w.])\.\d", text) else set()
        groups = dict.fromkeys(re.findall(r"(?<=\d)([,. '_])\d{3}(?!\d)", text))
        points = [".", *([","] if most and re.search(r"\d,\d", text) else [])]
        return [
            (
                bits + 0.7 * (width != 1) + 0.3 * bool(group) + 0.5 * (point == ",") + len(plus),
                (places, kept, width, group, point, plus),
            )
            for (bits, places, kept), width, group, point, plus in product(
                decimals,
                [1, *sorted(widths)[:3]],
                ["", *groups],
                points,
                ["", "+"][: 1 + ("+" in text)],
            )
            if group != point
        ]

    def _notations(self, number: Node) -> Iterator[Node]:
        forms = [number.then(4.5, helpers.write_in_base, code) for code in ("X", "x", "b", "o")]
        for places in self._places:
            for letter, width in product("Ee", (2, 1, 3)):
                forms.append(number.then(3.0, helpers.write_scientific, places, letter, width))
            for kept, units in product(
                dict.fromkeys((places, 0)), ("KMBT", "kMBT", "kmbt", "KMGT")
            ):
                forms.append(number.then(3.0, helpers.write_short, places, kept, units))
        return (form for form in forms if all(map(str.__contains__, self._outputs, form.values)))

    def _written(self, number: Node) -> Iterator[Node]:
        lone = 0 if any("down" in node.step.arguments for node in number.lineage()) else self._lone
        # What is rounded to tenths is mostly written with one decimal, even when that is 0.
        stepped = any(node.step.function is helpers.round_to for node in number.lineage())
        ragged = 0.2 * (stepped and any(value and value != int(value) for value in number.values))
        is_rest = any(node.step.function is helpers.remainder for node in number.lineage())
        for bits, style in self._formats:
            # Minutes and seconds have two digits, though no example may show it.
            if self._is_clock and is_rest and style[2] != 2:
                continue
            function = helpers.write_number
            if function(number.values[0], *style) in self._outputs[0]:  # type: ignore[arg-type]
                node = number.then(1.0 + lone + (bits or ragged), function, *style)
                forms = [node, node.then(1.5, helpers.ordinal)] if not bits else [node]
                for form in forms:
                    if all(map(str.__contains__, self._outputs, form.values)):
                        yield form


def read_numbers(texts: Sequence[Node]) -> list[Node]:
    """The cheapest few numbers in the inputs."""
    found: dict[tuple[Decimal | None, ...], Node] = {}
    for text in texts[:300]:
        filled = [value for value in text.values if value.strip()]
        bare = all(_BARE.fullmatch(value) for value in filled)
        readings = []
        if bare or not text.operands:
            single = all(len(re.findall(tokens.NUMBER, value)) <= 1 for value in filled)
            bits = 0.3 if text.operands else 0.5 if bare else 1.5 if single else 2.4
            readings.append(text.then(bits, helpers.read_number, "."))
        if not text.operands and re.search(r"\d,\d|\d[. ]\d{3}\b", " | ".join(filled)):
            readings.append(text.then(2.0, helpers.read_number, ","))
        if not text.operands and any(len(re.findall(tokens.NUMBER, v)) > 1 for v in filled):
            readings += [text.then(3.0, helpers.read_sixties), text.then(4.5, helpers.read_sum)]
        if not text.operands and re.search(r"(?i)\d ?[kmbt]", " | ".join(filled)):
            readings.append(text.then(3.0, helpers.read_short))
        for node in readings:
            if any(value is not None for value in node.values) and (
                node.values not in found or node.cost < found[node.values].cost
            ):
                found[node.values] = node
    return sorted(found.values(), key=lambda node: node.cost)[:_MOST_SOURCES]


def _rounded(source: Node, steps: dict[str, float], *, ranges: bool) -> Iterator[Node]:
    """Roundings, each with the other end of its range."""
    values = [value for value in source.values if value is not None]
    largest = max(map(abs, values))
    for step, bits in steps.items():
        size = Decimal(step)
        if size > 10 * largest:
            continue
        for way, extra in _ways_shown(values, size).items():
            # To cut decimals off is to round towards zero, though only a negative number shows it.
            cut = way == "towards zero" and size in (1, Decimal("0.1"), Decimal("0.01"))
            rounded = source.then(bits + (0.15 if cut else extra), helpers.round_to, step, way)
            if rounded.values == source.values and size <= 1:
                continue
            yield rounded
            if ranges and way in ("down", "up"):
                sign = 1 if way == "down" else -1
                for cost, short in ((0.8, "0"), (0.9, "1"), (1.8, "0.1"), (1.8, "0.01")):
                    if size > Decimal(short):
                        gap = _plain(sign * (size - Decimal(short)))
                        yield rounded.then(cost, helpers.add, gap)


def _ways_shown(values: Sequence[Decimal], step: Decimal) -> dict[str, float]:
    """A rare way of rounding is tried only if some value would tell it from a usual one."""
    signed = any(value < 0 for value in values)
    shown = {
        "towards zero": signed or step <= 1,
        "away from zero": signed,
        "half to even": any(2 * abs(value / step - int(value / step)) == 1 for value in values),
    }
    return {way: bits for way, bits in _WAYS.items() if shown.get(way, True)}


def _steps_shown(outputs: Texts) -> Iterator[str]:
    """The largest step of which the first number of every output is a multiple."""
    firsts = (helpers.read_number(output) for output in outputs)
    millionths = {abs(int(number * 10**6)) for number in firsts if number}
    if len(millionths) > 1 and (step := math.gcd(*millionths)):
        yield _plain(Decimal(step).scaleb(-6))


def _in_mixed_units(source: Node) -> Iterator[Node]:
    """Hours, minutes and seconds, or feet and inches. The parts pay once for their base."""
    for base in ("60", "12"):
        habits = {f"in {base}s": 2.0}
        yield source.then(1.2, helpers.quotient, base, habits=habits)
        yield source.then(1.0, helpers.remainder, base, habits=habits)
    habits = {"in 60s": 2.0}
    yield source.then(1.4, helpers.quotient, "3600", habits=habits)
    rest = source.then(1.0, helpers.remainder, "3600", habits=habits)
    yield rest.then(0.6, helpers.quotient, "60")
    fraction = source.then(1.0, helpers.remainder, "1", habits=habits)
    yield source.then(0.2, helpers.quotient, "1", habits=habits)
    yield fraction.then(1.0, helpers.multiply, "60")


def _offset_roundings(source: Node) -> Iterator[Node]:
    """For ranges such as 15-24 and 11-15."""
    for step, offset in _OFFSETS:
        for way in ("down", "nearest", "up"):
            bits = _STEPS[step] + _WAYS[way] + 1.6
            rounded = source.then(bits, helpers.round_to, step, way, offset)
            yield rounded
            for short in (0, 1) if way == "down" and step != "1" else ():
                yield rounded.then(0.8, helpers.add, str(int(step) - short))


def _numbers_in(output: str) -> set[Decimal]:
    """Every number that the output could be showing, without its sign."""
    written = re.findall(r"[0-9]+", output) + re.findall(r"[0-9]*\.[0-9]+", output)
    for group, point in ((",", r"\."), (r"[. '_]", ","), (r"[ '_]", r"\.")):
        for each in re.findall(rf"[0-9]+(?:{group}[0-9]{{3}}(?![0-9]))*(?:{point}[0-9]+)?", output):
            written.append(re.sub(point, ".", re.sub(group, "", each)))
    return {Decimal(each) for each in written}


def _constant_bits(constant: Decimal) -> float:
    return 2.0 + 1.2 * len(constant.normalize().as_tuple().digits) + 0.8 * (abs(constant) != 1)


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
