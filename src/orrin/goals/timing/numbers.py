"""Numbers and lengths of time, in figures or words."""

import re

from orrin.base.clock import DAY

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {word: n for n, word in enumerate(_SMALL)} | {w: 20 + 10 * n for n, w in enumerate(_TENS)}
_SPELLED = re.compile(
    rf"\b(?:({'|'.join(_TENS)})[ -]({'|'.join(_SMALL[1:10])})|({'|'.join(_VALUES)}))\b"
)
_HUNDREDS = re.compile(r"\b(?:a|([1-9])) hundred(?:(?: and)? (\d\d?)\b)?")
_FRACTIONS = [
    (r"\b(?:3[- ]quarters of an hour|3/4 ?(?:of an )?h(?:ou)?r?\b)", "45 minutes"),
    (r"\b(?:(?:a )?quarter (?:of an )?hour|1/4 ?(?:of an )?h(?:ou)?r?\b)", "15 minutes"),
    (r"\b(\d+) 1/2 ?(?=h)", r"\1.5 "),
    (r"\b1/2 ?(?:an )?h(?:ou)?r?\b", "30 minutes"),
    (r"\b(?:a )?half[ -](?:an? )?(hour|minute|day)\b", r"0.5 \1"),
    (r"\bhalf a year\b", "6 months"),
    (r"\ba couple (?:of )?", "2 "),
    (r"\ba fortnight", "2 weeks"),
    (r"\bfortnight\b", "2 weeks"),
    (r"\ban? (?=sec(?:ond)?\b|min(?:ute)?\b|hour|hr\b|day|week|month|year)", "1 "),
    (r"\b(\d+) and a half\b", r"\1.5"),
    (r"\b(\d+) (minute|hour|day)s? and a half\b", r"\1.5 \2"),
]

UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), ("seconds", 1)),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), ("seconds", 60)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), ("seconds", 3600)),
    **dict.fromkeys(("d", "day", "days"), ("days", 1)),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks"), ("days", 7)),
    **dict.fromkeys(("month", "months"), ("months", 1)),
    **dict.fromkeys(("yr", "yrs", "year", "years"), ("months", 12)),
}
_UNIT = "|".join(sorted(UNITS, key=len, reverse=True))
_AMOUNT = rf"\d{{1,6}}(?:[.,]\d{{1,2}})? ?(?:{_UNIT})"
SPAN = rf"{_AMOUNT}(?:,? ?(?:and )?{_AMOUNT}){{0,3}}"


def in_figures(text: str) -> str:
    """
    >>> in_figures("in an hour and a half, or twenty-five minutes")
    'in 1.5 hour, or 25 minutes'
    """
    text = _SPELLED.sub(lambda match: str(sum(_VALUES[w] for w in match.groups() if w)), text)
    text = _HUNDREDS.sub(lambda match: str(100 * int(match[1] or 1) + int(match[2] or 0)), text)
    for pattern, replacement in _FRACTIONS:
        text = re.sub(pattern, replacement, text)
    return text


def measure(span: str) -> dict[str, float]:
    """
    >>> measure("1 week and 1h30m")
    {'days': 7.0, 'seconds': 5400.0}
    """
    totals: dict[str, float] = {}
    for number, unit in re.findall(rf"(\d+(?:[.,]\d+)?) ?({_UNIT})", span):
        name, size = UNITS[unit]
        totals[name] = totals.get(name, 0) + float(number.replace(",", ".")) * size
    return totals


def length(span: dict[str, float]) -> float:
    """In seconds, roughly if it has months."""
    return span.get("seconds", 0) + DAY * (span.get("days", 0) + 30 * span.get("months", 0))
