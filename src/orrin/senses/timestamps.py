"""Reads a timestamp, once a log's line or a table's cell has been found to hold one."""

import re
from contextlib import suppress
from datetime import datetime

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

NO_YEAR = 1904
"""The year of a date that gives none. It is a leap year, and earlier than any log."""

_AROUND_OFFSET = re.compile(r"(?:GMT|UTC)(?=[-+]\d)|(?<=\d) \([^()]*\)$")
"""The library reads GMT+1 as POSIX does, an hour behind. Those who write it mean an hour ahead."""

_DEFAULT = datetime(NO_YEAR, 1, 1)  # noqa: DTZ001 - the caller knows the zone


def without_asides(text: str) -> str:
    return _AROUND_OFFSET.sub("", text)


def read_timestamp(text: str, *, day_first: bool = False) -> datetime:
    """It raises ValueError. Names such as CST stand for several zones, so they give none.

    >>> [str(read_timestamp(t)) for t in ("Mar 1, 2027 9:05 PM CST", "2027-03-01T21:05+0100")]
    ['2027-03-01 21:05:00', '2027-03-01 21:05:00+01:00']
    """
    if text[4:5] == "-":
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    from dateutil import parser  # slow, and most files never need it

    return parser.parse(
        text, default=_DEFAULT, dayfirst=day_first, tzinfos=lambda _, offset: offset
    )
