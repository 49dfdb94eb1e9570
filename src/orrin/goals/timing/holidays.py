"""Days that have a name."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta, weekday

FIXED = {
    "new year": (1, 1),
    "new year day": (1, 1),
    "groundhog day": (2, 2),
    "valentine day": (14, 2),
    "st valentine day": (14, 2),
    "international women day": (8, 3),
    "st patrick": (17, 3),
    "st patrick day": (17, 3),
    "april fools": (1, 4),
    "april fool day": (1, 4),
    "earth day": (22, 4),
    "may day": (1, 5),
    "worker day": (1, 5),
    "international worker day": (1, 5),
    "juneteenth": (19, 6),
    "canada day": (1, 7),
    "bastille day": (14, 7),
    "bonfire night": (5, 11),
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


def _from_easter(days: int) -> Callable[[int], date]:
    return lambda year: easter(year) + timedelta(days=days)


def _in_month(month: int, which: weekday, days_on: int = 0) -> Callable[[int], date]:
    return lambda year: date(year, month, 1) + relativedelta(weekday=which) + timedelta(days_on)


MOVABLE: dict[str, Callable[[int], date]] = {
    **dict.fromkeys(("mlk day", "martin luther king day"), _in_month(1, MO(3))),
    "president day": _in_month(2, MO(3)),
    **dict.fromkeys(("shrove tuesday", "pancake day", "mardi gras"), _from_easter(-47)),
    "ash wednesday": _from_easter(-46),
    "palm sunday": _from_easter(-7),
    "maundy thursday": _from_easter(-3),
    "good friday": _from_easter(-2),
    **dict.fromkeys(("easter", "easter day", "easter sunday"), easter),
    "easter monday": _from_easter(1),
    "pentecost": _from_easter(49),
    "memorial day": _in_month(6, MO(1), -7),
    "labor day": _in_month(9, MO(1)),
    "columbus day": _in_month(10, MO(2)),
    **dict.fromkeys(("thanksgiving", "thanksgiving day"), _in_month(11, TH(4))),
    "black friday": _in_month(11, TH(4), 1),
    "cyber monday": _in_month(11, TH(4), 4),
}
