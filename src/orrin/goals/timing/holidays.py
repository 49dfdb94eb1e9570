"""Days that have a name."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta

FIXED = {
    "new year": (1, 1),
    "new year day": (1, 1),
    "valentine day": (14, 2),
    "st valentine day": (14, 2),
    "st patrick": (17, 3),
    "st patrick day": (17, 3),
    "april fool day": (1, 4),
    "earth day": (22, 4),
    "may day": (1, 5),
    "worker day": (1, 5),
    "international worker day": (1, 5),
    "juneteenth": (19, 6),
    "veteran day": (11, 11),
    "halloween": (31, 10),
    "christmas eve": (24, 12),
    "christmas": (25, 12),
    "xmas": (25, 12),
    "christmas day": (25, 12),
    "boxing day": (26, 12),
    "new year eve": (31, 12),
}
"""The day and the month. Mother's Day and others that differ by country are left out."""


def _thanksgiving(year: int) -> date:
    return date(year, 11, 1) + relativedelta(weekday=TH(4))


MOVABLE: dict[str, Callable[[int], date]] = {
    "good friday": lambda year: easter(year) - timedelta(days=2),
    "easter": easter,
    "easter day": easter,
    "easter sunday": easter,
    "easter monday": lambda year: easter(year) + timedelta(days=1),
    "memorial day": lambda year: date(year, 5, 31) + relativedelta(weekday=MO(-1)),
    "thanksgiving": _thanksgiving,
    "thanksgiving day": _thanksgiving,
    "cyber monday": lambda year: _thanksgiving(year) + timedelta(days=4),
    "black friday": lambda year: _thanksgiving(year) + timedelta(days=1),
}
