"""Writes the source of an extractor."""

import re
from dataclasses import replace

from orrin.skills.numbers.cues import ALONE, LINK, NUMBER, UNITS, spellings_like
from orrin.skills.types import Draft, LogMetric

_SOURCE = '''import re

WORDS = {words!r}
PATTERN = re.compile(
    r'{before}'
    r'({number})'
    r'{after}'
)


def run(line):
    """The number and its unit, or nothing if the line is of another kind."""
    found = PATTERN.search(line) if all(word in line for word in WORDS) else None
    return " ".join(found.groups()) if found else ""
'''


def written(blank: Draft, metric: LogMetric) -> Draft:
    before = rf"\b{metric.label}{LINK}" if metric.label else r'(?:^|[ (\[=]|[a-zA-Z]"?:"?)'
    units = "|".join(map(re.escape, sorted(spellings_like(metric.unit), key=len, reverse=True)))
    after = rf" ?({units})(?![\w/=])" if metric.unit in UNITS else rf" ({units})\b"
    source = _SOURCE.format(
        words=list(metric.words), before=before, number=NUMBER, after=after if units else ALONE
    )
    return replace(blank, source=source)
