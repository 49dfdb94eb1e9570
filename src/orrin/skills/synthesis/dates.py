"""Candidates that read a date or time, perhaps round or move it, and write one of its fields."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product
from typing import Any

from orrin.skills.synthesis.budget import Budget
from orrin.skills.synthesis.cuts import Texts
from orrin.skills.synthesis.helpers import dates as helpers
from orrin.skills.synthesis.helpers.dates import Moment
from orrin.skills.synthesis.helpers.numbers import ordinal, ordinal_word
from orrin.skills.synthesis.helpers.text import side_by_side
from orrin.skills.synthesis.programs import Charges, Node, Step, combine

Writer = tuple[float, Callable[..., str], tuple[Any, ...], Charges]

_DIGIT_LAYOUTS = {
    "yyyy mm dd": 1.5, "mm dd yyyy": 2.5, "dd mm yyyy": 2.6, "yyyy mm dd HH MM SS": 1.5,
    "yyyy mm dd HH MM": 2.0, "yy mm dd": 3.5, "mm dd yy": 3.5, "dd mm yy": 3.6, "yyyy mm": 3.0,
    "mm yyyy": 3.5, "mm yy": 4.5, "yy mm": 4.6, "mm dd": 4.5, "dd mm": 4.6, "HH MM": 3.5,
    "HH MM SS": 3.7, "mm": 4.0, "HH": 4.0,
}  # fmt: skip
_RARE_READERS = (
    (3.0, helpers.read_unix_time, r"(?<!\d)(\d{9,10}|\d{12,13})(?!\d)"),
    (2.5, helpers.read_day_of_year, r"(?<!\d)[12]\d{3}[-/. ]?\d{3}(?!\d)"),
    (3.5, helpers.read_serial_date, r"^[2-6]\d{4}\b"),
    (2.5, helpers.read_in_utc, r":[\d.]+ ?(?:utc|gmt)?[-+]\d\d"),
    (2.5, helpers.read_quarter, r"q[1-4]"),
    (2.0, helpers.read_weekday, r"^\D*$"),
)
# Steps of rounding, in minutes, by their cost.
_STEPS = {
    60: 2.0, 30: 2.1, 15: 2.2, 10: 2.6, 5: 2.6, 120: 2.6, 1: 2.7, 180: 3.0, 240: 3.1, 360: 3.0,
    20: 3.2, 480: 3.6, 720: 3.6, 45: 4.2, 90: 4.2, 40: 4.2, 2: 4.2, 6: 4.2,
}  # fmt: skip
_WAYS = {"down": 0.0, "nearest": 0.1, "up": 0.5}
_SOURCE = 0.8  # for each moment that fields are taken from, so that they come from the same one
_CLOCK = r"(?<!\d)\d\d?(?:([:h])\d\d(:\d\d)?)?(?:( ?)([AP]M|[ap]m))?"
_RANGE = r"(?:^|[:\s])\d+ ?(?:[ap]m)? ?(?:-|\u2013|to) ?\d+(?::| ?[ap]m|$)"
_DATE_FIELD = r"(\d{1,4}|(?=Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[A-Z][a-z]+)"
_WHOLE_DATE = rf"(?<![\d:]){_DATE_FIELD}([-/. ]){_DATE_FIELD}([-/. ]|, ){_DATE_FIELD}(?![\d:])"
_MONTH_NAME = helpers.DATE_PARTS["name"]


class DateSearch:
    def __init__(self, texts: Sequence[Node], outputs: Texts, budget: Budget) -> None:
        """`texts` are in order of cost."""
        self._outputs, self._budget = outputs, budget
        self._folded = [output.lower() for output in outputs]
        self._inputs = [node for node in texts if not node.operands]
        self._inputs.sort(key=lambda node: node.step.arguments)
        self._moments = self._read(texts)
        self._writers = list(self._date_writers()), list(self._time_writers())

    def usable(self) -> list[Node]:
        moments = list(self._moments)
        targets = _moments_in(self._outputs) if moments else []
        for moment in self._moments[:4]:
            anchors = [moment, *self._rounded(moment), *_calendar_starts(moment)]
            moments += [*anchors[1:], *self._amended(moment), *_month_shifts(moment, targets)]
            for anchor in anchors:
                moments += [*_ends(anchor), *_shifts(anchor, targets)]
        self._budget.spend(200 * len(moments))
        return [node for moment in moments for node in self._written(moment)]

    def quantities(self) -> Iterator[Node]:
        """Numbers to reckon with, such as the year, which gives the decade."""
        for moment in self._moments[:2]:
            for name in ("year", "hour", "day", "month", "minute"):
                if _has(moment, name):
                    yield moment.then(1.0 if name == "year" else 2.5, helpers.field, name, 1)
            if _has(moment, "hour"):
                yield moment.then(3.5, helpers.since_midnight, 60)
                yield moment.then(3.5, helpers.since_midnight, 1)
        for start, end in permutations(self._moments[:4], 2):
            if start.step.function is end.step.function and start.operands != end.operands:
                yield combine(2.5, helpers.days_between, start, end)
                yield combine(3.0, helpers.minutes_between, start, end)
                for months in (12, 1):
                    yield combine(3.0, helpers.months_between, start, end, arguments=(months,))

    def _read(self, texts: Sequence[Node]) -> list[Node]:
        sources = [node for node in texts[:400] if node.operands and all(node.values)][:50]
        if len(self._inputs) > 1:
            sources.append(combine(1.0, side_by_side, *self._inputs))
        self._budget.spend(600 * len(sources))
        found: dict[object, list[Node]] = {}
        moments = [each for source in (*self._inputs, *sources) for each in readings(source)]
        if all("day" in helpers.read_date(output) for output in self._outputs):
            # A time that is moved past midnight must take its date along.
            dated = {n.operands for n in moments if n.step.function is helpers.read_moment}
            moments = [
                n
                for n in moments
                if n.step.function is not helpers.read_time or n.operands not in dated
            ]
        for node in sorted(moments, key=lambda node: node.cost):
            alike = found.setdefault(tuple(tuple(sorted(m.items())) for m in node.values), [])
            # The same reading in another order is a rival: it differs on 03/04.
            if not alike or alike[0].operands == node.operands:
                alike.append(node)
        firsts = [alike[0] for alike in found.values()][:12]
        return firsts + [node for alike in list(found.values())[:2] for node in alike[1:3]]

    def _amended(self, moment: Node) -> Iterator[Node]:
        """With what the text left unsaid, or with days from another input."""
        if any("year" in each and "day" not in each for each in moment.values):
            yield moment.then(1.5, helpers.completed)
        given = " ".join(moment.operands[0].values)
        if _has(moment, "year") and not re.search(r"(?<!\d)\d{4}(?!\d)", given):
            for bits, first_year in ((2.0, 1930), (2.1, 2000), (2.2, 1900), (2.3, 1969)):
                moved = moment.then(bits, helpers.in_century_from, first_year)
                if moved.values != moment.values:
                    yield moved
        for other in self._inputs:
            if all((later := combine(3.0, helpers.add_days, moment, other)).values):
                yield later

    def _rounded(self, moment: Node) -> Iterator[Node]:
        if not _has_time(moment):
            return
        # A range ends a step after its start, even where rounding up would stay at the start.
        is_range = all(re.search(_RANGE, output) for output in self._folded)
        for way, extra in (_WAYS | {"nearest": 1.1, "up": 1.5} if is_range else _WAYS).items():
            for minutes, bits in _STEPS.items():
                yield moment.then(bits + extra, helpers.round_time, way, minutes, 0, 0)
            for seconds in (
                (1, 5, 10, 15, 30) if any(m.get("second") for m in moment.values) else ()
            ):
                yield moment.then(3.2 + extra, helpers.round_time, way, 0, seconds, 0)
        yield moment.then(3.5, helpers.round_time, "nearest", 1440, 0, 0)
        for minutes, offset in ((120, 60), (60, 30), (30, 15), (180, 60), (180, 120), (240, 120)):
            yield moment.then(_STEPS[minutes] + 1.2, helpers.round_time, "down", minutes, 0, offset)

    def _written(self, moment: Node) -> Iterator[Node]:
        dates, times = self._writers
        writers = [*dates, *(times if _has_time(moment) else ())]
        for bits, function, arguments, habits in writers:
            if function(moment.values[0], *arguments).lower() not in self._folded[0]:
                continue
            habits = habits | {f"from {moment.key}": _SOURCE}
            node = moment.then(bits, function, *arguments, habits=habits)
            if any(m and not value for m, value in zip(moment.values, node.values, strict=True)):
                node = Node(node.step, node.operands, node.values, bits + 2, habits)
            forms = [node]
            if function in (helpers.month_name, helpers.weekday_name):
                forms += [node.then(0.8, str.upper), node.then(0.8, str.lower)]
            elif function is helpers.write_time and any("24" in each for each in self._outputs):
                forms.append(node.then(1.0, helpers.midnight_as_24))
            elif arguments == ("day", 1) or function in (
                helpers.part_of_year,
                helpers.week_of_month,
            ):
                forms.append(node.then(0.5, ordinal))
                if function is not helpers.field:
                    word = node.then(1.0, ordinal_word)
                    forms += [word, word.then(0.3, str.capitalize)]
            for form in forms:
                if any(form.values) and all(map(str.__contains__, self._outputs, form.values)):
                    yield form

    def _date_writers(self) -> Iterator[Writer]:
        padded, plain = (0.2, 0.3) if self._pads() else (0.3, 0.2)
        for name in ("month", "day"):
            yield 0.7, helpers.field, (name, 2), {"padded date": padded}
            yield 0.7, helpers.field, (name, 1), {"plain date": plain}
        # A whole date is cheaper than its fields, which keeps them to one moment.
        for style in _date_styles(self._outputs):
            yield 1.2, helpers.write_date, (style,), {"plain date": plain}
            wide = style.replace("{day}", "{day:02}").replace("{month}", "{month:02}")
            yield 1.2, helpers.write_date, (wide,), {"padded date": padded}
        yield 0.6, helpers.field, ("year", 1), {}
        yield 1.1, helpers.short_year, (), {}
        for function in (helpers.month_name, helpers.weekday_name):
            for bits, letters in ((0.7, None), (0.75, 3), (2.5, 2), (3.0, 1)):
                yield bits, function, (letters,), {}
        yield 1.8, helpers.part_of_year, (3,), {}
        yield 3.2, helpers.part_of_year, (6,), {}
        yield 3.0, helpers.week_of_month, (), {}
        for bits, first_month in ((3.5, 7), (3.6, 4), (3.7, 10)):
            yield bits, helpers.fiscal_year, (first_month,), {}
        for bits, code, width in ((2.5, "%j", 3), (2.6, "%V", 2), (3.2, "%U", 2), (3.5, "%W", 2)):
            yield bits, helpers.calendar_number, (code, 1), {f"weeks {code}": 0.1}
            yield bits + 0.05, helpers.calendar_number, (code, width), {f"weeks {code}": 0.1}
        # The year of a week goes with the number of that week.
        yield 0.55, helpers.calendar_number, ("%G", 1), {"weeks %V": 0.1}
        yield 3.8, helpers.calendar_number, ("%u", 1), {}
        yield 4.0, helpers.calendar_number, ("%w", 1), {}

    def _pads(self) -> bool:
        """Whether 7 would be written 07, for when no example has a day or month below 10."""
        output = " | ".join(self._folded)
        if re.search(r"\d{4}-\d\d|\d{6}|\d\d-[a-z]{3}|\d\d\.\d\d\.", output):
            return True
        if re.search(_MONTH_NAME, output):
            return False
        given = " ".join(value for node in self._inputs for value in node.values)
        return bool(re.search(r"(?<![\d:])0\d(?!:)|\d{4}-\d\d|\d{6}", given))

    def _time_writers(self) -> Iterator[Writer]:
        twelve = any(re.search(r"(?<![a-z])[ap]\.?m\b|\d[ap]\b", each) for each in self._folded)
        of_day, of_twelve = (1.5, 0.7) if twelve else (0.7, 1.5)
        # For when no example has an hour below 10.
        given = " | ".join(value for node in self._inputs for value in node.values).lower()
        plain = -0.1 if re.search(r"(?<![\d:])\d:\d\d(?![\d: ]*[ap]\.?m)", given) else 0.1
        hours: dict[str, tuple[float, Callable[..., str], tuple[Any, ...]]] = {
            "{hour:02}": (of_day, helpers.field, ("hour", 2)),
            "{hour}": (of_day + plain, helpers.field, ("hour", 1)),
            "{hour12}": (of_twelve, helpers.hour_of_twelve, (1,)),
            "{hour12:02}": (of_twelve + 0.1, helpers.hour_of_twelve, (2,)),
        }
        for hour, (bits, function, arguments) in hours.items():
            yield bits, function, arguments, {}
            # A whole clock time is cheaper than its fields, which keeps them to one moment.
            for rest in _clock_styles(self._outputs):
                yield bits + 0.2, helpers.write_time, (hour + rest,), {}
        for name in ("minute", "second"):
            yield 0.7, helpers.field, (name, 2), {}
            yield 1.6, helpers.field, (name, 1), {}
        if any("millisecond" in each for moment in self._moments for each in moment.values):
            for places in (3, 2, 1):
                yield 0.9, helpers.decimals_of_second, (places,), {}
        for names in (("AM", "PM"), ("am", "pm"), ("a.m.", "p.m."), ("A.M.", "P.M.")):
            yield 0.6, helpers.am_or_pm, names, {}
        for names in (("A", "P"), ("a", "p")):
            yield 2.0, helpers.am_or_pm, names, {}


def readings(source: Node) -> Iterator[Node]:
    """Each way to read a moment from every text that has anything like one."""
    texts: Texts = source.values
    readers = [
        (bits, function, arguments)
        for bits, function, arguments in _readers(texts)
        if any(function(text, *arguments) for text in texts[:2])
    ]
    for bits, function, arguments in readers:
        moments = tuple([function(text, *arguments) for text in texts])
        read = [moment for moment in moments if moment]
        failed = [text for text, moment in zip(texts, moments, strict=True) if text and not moment]
        if any(re.search(r"\d", text) for text in failed):
            continue
        if function in (helpers.read_date, helpers.read_moment):
            bits += _doubt(texts, read)
        yield Node(Step(function, arguments), (source,), moments, bits + 1.2 * bool(failed))


def _readers(texts: Texts) -> Iterator[tuple[float, Callable[..., Moment], tuple[str, ...]]]:
    joined = " | ".join(texts).lower()
    timed = any(helpers.read_time(text) for text in texts)
    for order, bits in _orders(joined).items():
        yield 0.5 + bits, helpers.read_date, (order,)
        if timed and any(helpers.read_date(text, order) for text in texts):
            yield 0.7 + bits, helpers.read_moment, (order,)
    if timed:
        yield 0.5, helpers.read_time, ()
        if any(text.strip().isdigit() for text in texts):
            yield 2.0, helpers.read_clock, ()
    size = max(len(re.sub("[^0-9]", "", text)) for text in texts)
    for layout, bits in _DIGIT_LAYOUTS.items():
        if size and 0 <= len(layout.replace(" ", "")) - size <= 1 and not timed:
            yield bits, helpers.read_digits, (layout,)
    for bits, function, sign in _RARE_READERS:
        if re.search(sign, joined):
            yield bits, function, ()


def _orders(texts: str) -> dict[str, float]:
    """The orders of day, month and year that the texts leave open, by their cost."""
    if pairs := re.findall(r"(?<![\d:/.-])(\d\d?)([-/._ ])(\d\d?)(?![\d:])", texts):
        day_first = any(int(a) > 12 for a, _, _ in pairs) or (
            all(mark == "." and int(b) <= 12 for _, mark, b in pairs)
        )
        return {"mdy": 0.5 * day_first, "dmy": 0.5 * (not day_first), "ymd": 1.0, "my": 1.5}
    if re.search(_MONTH_NAME + r"\W*\d\d(?!\d)", texts):
        return {"mdy": 0.0, "my": 0.3, "ymd": 0.6}
    return {"mdy": 0.0, "dmy": 0.3} if re.search(r"(?<!\d)\d{8}(?!\d)", texts) else {"mdy": 0.0}


def _doubt(texts: Texts, moments: Sequence[Moment]) -> float:
    """The less a text looks like a date, the more it costs to read it as one."""
    if all(re.search(_MONTH_NAME, text.lower()) for text in texts if text):
        return 0.0
    fields = max(len(moment.keys() & {"year", "month", "day"}) for moment in moments)
    if fields == 3:
        return 0.0 if any(re.search(r"\d{4}", text) for text in texts) else 1.0
    return 2.5


def _has(moment: Node, name: str) -> bool:
    return any(name in each for each in moment.values)


def _has_time(moment: Node) -> bool:
    return _has(moment, "hour")


def _calendar_starts(moment: Node) -> Iterator[Node]:
    if _has(moment, "day") and _has(moment, "year"):
        yield moment.then(2.5, helpers.week_start, "Monday")
        yield moment.then(2.6, helpers.week_start, "Sunday")
        yield moment.then(4.0, helpers.week_start, "Saturday")
    if _has(moment, "month"):
        for bits, months, later in (
            (3.0, 1, 0),
            (3.0, 1, 1),
            (4.0, 1, -1),
            (3.5, 3, 0),
            (3.5, 3, 1),
        ):
            yield moment.then(bits, helpers.period_start, months, later)


def _ends(start: Node) -> Iterator[Node]:
    """The other end of the range that a rounded moment begins."""
    function, arguments = start.step
    if function is helpers.round_time and arguments[0] == "down":
        step = arguments[1] * 60 + arguments[2]
        for bits, short in ((0.6, 0), (1.0, 60), (1.4, 1)):
            if short < step:
                yield _shifted(start, bits, step - short)
    elif function is helpers.week_start:
        for bits, days in ((0.8, 6), (1.5, 4), (1.5, 7)):
            yield _shifted(start, bits, days * 86_400)
    elif function is helpers.period_start and arguments[1] == 1:
        yield _shifted(start, 0.3, -86_400)


def _shifts(anchor: Node, targets: Sequence[Sequence[Moment]]) -> Iterator[Node]:
    """The anchor moved by whatever separates it from a moment in the output in every example."""
    gaps = set()
    for target in targets if len(anchor.values) > 1 else ():
        pairs = zip(anchor.values, target, strict=True)
        gap = _gap(*next(pairs))
        if gap and all(_gap(*pair) == gap for pair in pairs):
            gaps.add(gap)
    for gap in sorted(gaps):
        yield _shifted(anchor, 3.0 if gap % 900 == 0 else 5.0, gap)


def _month_shifts(moment: Node, targets: Sequence[Sequence[Moment]]) -> Iterator[Node]:
    for target in targets if len(moment.values) > 1 else ():
        pairs = zip(moment.values, target, strict=True)
        gap, *others = {helpers.months_between(*pair) for pair in pairs}
        if gap and int(gap) and not others:
            yield moment.then(2.9, helpers.add_months, int(gap))


def _gap(start: Moment, end: Moment) -> int | None:
    common = start.keys() & end.keys()
    if not common & {"day", "hour"}:
        return None
    first, second = (helpers.to_datetime({k: m[k] for k in common}) for m in (start, end))
    seconds = int((second - first).total_seconds())
    return seconds if "day" in common else (seconds + 43_200) % 86_400 - 43_200


def _shifted(moment: Node, bits: float, seconds: int) -> Node:
    sign, rest = (-1 if seconds < 0 else 1), abs(seconds)
    amounts = (rest // 86_400, rest // 3600 % 24, rest // 60 % 60, rest % 60)
    return moment.then(bits, helpers.shift, *(sign * amount for amount in amounts))


def _date_styles(outputs: Texts) -> list[str]:
    """Templates for a day, month and year, wherever the outputs show the three together."""
    styles = []
    for found in re.finditer(_WHOLE_DATE, "\n".join(outputs)):
        parts, gaps = found.groups()[::2], (*found.groups()[1::2], "")
        for order in ("mdy", "dmy", "ymd"):
            for fields in product(*map(_placeholders, order, parts)):
                styles.append("".join(map(str.__add__, fields, gaps)))
    return list(dict.fromkeys(styles))[:8]


def _placeholders(field: str, written: str) -> tuple[str, ...]:
    if not written.isdigit():
        return ("{Month}", "{Mon}") if field == "m" else ()
    if field == "y":
        return {4: ("{year}",), 2: ("{yy}",)}.get(len(written), ())
    return () if len(written) > 2 else ("{month}" if field == "m" else "{day}",)


def _clock_styles(outputs: Texts) -> list[str]:
    """Templates for what follows the hour, wherever the outputs show a time."""
    styles = []
    for found in re.finditer(_CLOCK, "\n".join(outputs)):
        mark, second, space, noon = found.groups("")
        minutes = mark and mark + "{minute:02}" + (second and ":{second:02}")
        styles.append(minutes + (noon and space + ("{AM}" if noon.isupper() else "{am}")))
    return [style for style in dict.fromkeys(styles) if style][:4]


def _moments_in(outputs: Texts) -> list[tuple[Moment, ...]]:
    """The moments that the outputs show, whole or on either side of the dash of a range."""
    sides = [outputs]
    for dash in (r"\s(?:-|\u2013|to|and)\s", r"[-\u2013~]"):
        halves = [re.split(dash, output) for output in outputs]
        if all(len(each) == 2 for each in halves):
            sides += zip(*halves, strict=True)
    found = []
    for texts in sides:
        for order in ("mdy", "dmy"):
            moments = tuple(helpers.read_date(t, order) | helpers.read_time(t) for t in texts)
            if all(moments) and moments not in found:
                found.append(moments)
    return found
