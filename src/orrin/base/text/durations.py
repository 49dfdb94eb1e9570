"""Lengths of time, as they are typed."""

import re

from orrin.base.errors import InputError
from orrin.base.text.display import shorten

_SECONDS = {
    **dict.fromkeys(("ms", "millisecond"), 0.001),
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), 60),
    **dict.fromkeys(("h", "hr", "hour"), 3600),
    **dict.fromkeys(("d", "day", "night"), 86400),
    **dict.fromkeys(("w", "week"), 7 * 86400),
    "month": 31 * 86400,
}
_WORDS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_UNITS = "|".join(sorted(_SECONDS, key=len, reverse=True))
_WHOLE_UNITS = "second|minute|hour|day|night|week|month"

DURATION = (
    rf"(?:(?:\d{{1,6}}(?:[.,]\d{{1,3}})? ?(?:{_UNITS})"
    rf"|(?:(?:an?|{'|'.join(_WORDS)}) )?(?:{_WHOLE_UNITS}))s?(?![a-z]))"
)
"""A pattern for one, to be used with no regard to case."""


def read_duration(text: str) -> float:
    """In seconds.

    >>> [read_duration(t) for t in ("26 Hours", "1h30m", "a day", "two minutes", "0,5 s")]
    [93600.0, 5400.0, 86400.0, 120.0, 0.5]
    """
    text = " ".join(text.lower().split())
    parts = re.findall(DURATION, text)
    if not parts or re.sub(rf"{DURATION}|and|[ ,]", "", text):
        raise InputError(f"“{shorten(text, 60)}” is no length of time: try “30 seconds” or “26h”")
    return sum(map(_seconds, parts))


def _seconds(part: str) -> float:
    number, unit = re.findall(r"^([\d.,]+|\w+ )? ?([a-z]+)$", part)[0]
    if number[:1].isdigit():
        amount = float(number.replace(",", "."))
    else:
        amount = _WORDS.index(number.strip()) + 1.0 if number.strip() in _WORDS else 1.0
    return amount * (_SECONDS.get(unit) or _SECONDS[unit.removesuffix("s")])
