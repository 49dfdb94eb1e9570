"""Which numbers in a line measure something, and by what words they can be found again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from orrin.senses.logs.levels import NAMED
from orrin.senses.tables.numbers import factor, read_number

NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:[.,]\d+)?"
LINK = r'"?[ :=(]+"?'
ALONE = r"(?![\w:/-]|[.,]\d)"

_AS_WRITTEN = "ns us ms s sec min h B bytes kB KB MB GB TB KiB MiB GiB TiB %"
UNITS = {unit: unit for unit in _AS_WRITTEN.split()} | {
    **dict.fromkeys(("\u00b5s", "\u03bcs"), "us"),
    **dict.fromkeys(("msec", "millis", "milliseconds"), "ms"),
    **dict.fromkeys(("secs", "second", "seconds"), "s"),
    **dict.fromkeys(("mins", "minute", "minutes"), "min"),
}
"""Each spelling, with the unit that it stands for."""

_CUE = re.compile(
    rf"""(?x) (?: \b(?P<label>[A-Za-z][A-Za-z_]*) (?P<link>{LINK}) | (?<![^ (\[=]) )
    (?P<number>{NUMBER})
    (?: [ ]?(?P<unit>{"|".join(sorted(UNITS, key=len, reverse=True))}) (?![\w/=])
      | [ ](?P<noun>[a-z]{{2,}}[a-hj-rtv-z]s) \b(?![=:])
      | {ALONE} )"""
)
_MEASURE = re.compile(
    r"(?i).*(?:count|size|depth|length|latency|duration|elapsed|lag|load|rate|usage|total|score"
    r"|temp|temperature|backlog|pending|free|used|errors|retries|connections|_ms|_s|loss|took)"
)
_NAMING = re.compile(
    r"(?i).*(?:id|port|code|status|errno|line|version|level|user|order|number|seq|ts|stamp|index"
    r"|offset|thread|worker|shard|partition|attempt|ret|rc|signal|job|session|request)"
)
_NEARLY_ALL = 0.9


class Cue(NamedTuple):
    label: str
    """The word before the number, if that is always the same."""
    unit: str
    """One for each kind of quantity, or else what is counted, such as `rows`."""


class Reading(NamedTuple):
    text: str
    """The number and its unit, with a space between."""
    is_assigned: bool


def readings_in(line: str) -> dict[Cue, Reading]:
    """By each cue that picks out one number only.

    >>> {cue: each.text for cue, each in readings_in("09:00 job took 2 s, depth=7").items()}
    {Cue(label='took', unit='ns'): '2 s', Cue(label='', unit='ns'): '2 s', \
Cue(label='depth', unit=''): '7'}
    """
    found: dict[Cue, list[Reading]] = defaultdict(list)
    for match in _CUE.finditer(line):
        spelled, label = match["unit"] or match["noun"] or "", match["label"] or ""
        is_assigned = bool((match["link"] or "").strip(' ("'))
        reading = Reading(f"{match['number']} {spelled}".strip(), is_assigned)
        unit = _first_spelling(spelled)
        if label and label.lower() not in NAMED:
            found[Cue(label, unit)].append(reading)
        if unit:
            found[Cue("", unit)].append(reading)
    return {cue: each[0] for cue, each in found.items() if len(each) == 1}


def spellings_like(unit: str) -> list[str]:
    """All that measure the same thing."""
    if unit not in UNITS:
        return [unit] if unit else []
    return [each for each, meant in UNITS.items() if factor(meant, UNITS[unit])]


@lru_cache(maxsize=1000)
def _first_spelling(unit: str) -> str:
    return next(iter(spellings_like(unit)), "")


def value_of(text: str, unit: str) -> float | None:
    """
    >>> value_of("1.5 s", "ms"), value_of("1,200 rows", "rows"), value_of("soon", "ms")
    (1500.0, 1200.0, None)
    """
    digits, _, given = text.partition(" ")
    number, scale = read_number(digits, "."), factor(UNITS.get(given, given), UNITS.get(unit, unit))
    return number[0] * scale if number and scale else None


def measures_in(lines: Sequence[str]) -> Iterator[tuple[Cue, str]]:
    """The cues worth following in lines of one pattern, each with its usual unit."""
    by_cue: dict[Cue, list[Reading]] = defaultdict(list)
    for line in lines:
        for cue, reading in readings_in(line).items():
            by_cue[cue].append(reading)
    steady = {cue: each for cue, each in by_cue.items() if len(each) >= _NEARLY_ALL * len(lines)}
    labelled = {cue.unit for cue in steady if cue.label}
    for cue, readings in steady.items():
        if (cue.label or cue.unit not in labelled) and _is_a_measure(cue, readings):
            units = Counter(reading.text.partition(" ")[2] for reading in readings)
            yield cue, units.most_common(1)[0][0]


def _is_a_measure(cue: Cue, readings: Sequence[Reading]) -> bool:
    """Not an id, a counter that only ever rises, or a setting that is merely repeated."""
    values = [value_of(reading.text, cue.unit) or 0.0 for reading in readings]
    if all(one < other for one, other in pairwise(values)):
        return False
    if _MEASURE.fullmatch(cue.label):
        return True
    varies = any(one > other for one, other in pairwise(values))
    if cue.unit in UNITS:
        return varies
    is_quantity = cue.unit or readings[0].is_assigned or any(value % 1 for value in values)
    return varies and bool(is_quantity) and not _NAMING.fullmatch(cue.label)
