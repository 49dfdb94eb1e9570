"""The numbers in a sentence, each with its currency or the word after it."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from orrin.base.text.words import STOP_WORDS
from orrin.memory.answering.days import days_in
from orrin.memory.answering.lexicon import NUMBER_WORDS

_CURRENCIES = {"€": "euros", "$": "dollars", "£": "pounds", "¥": "yen", "₹": "rupees"}
_CURRENCIES |= {name.rstrip("s"): name for name in _CURRENCIES.values()}
_CURRENCIES |= {
    "eur": "euros",
    "usd": "dollars",
    "bucks": "dollars",
    "gbp": "pounds",
    "quid": "pounds",
}
_AMOUNT = re.compile(
    r"(?i)(?<![\w:/.,-])(?P<sign>[€$£¥₹])? ?"
    rf"(?P<number>\d{{1,12}}(?:[.,]\d{{1,3}}){{0,4}}|(?:{'|'.join(NUMBER_WORDS)})\b)(?![:/\d]|-\d)"
    r"(?P<thousands>k\b)? ?(?P<unit>[€$£¥₹]|[a-z]+)?"
)
_LEAP_YEAR = date(2000, 12, 31)


@dataclass(frozen=True, slots=True)
class Amount:
    number: Decimal
    unit: str = ""

    @property
    def is_money(self) -> bool:
        return self.unit in _CURRENCIES.values()

    def __str__(self) -> str:
        return f"{self.number:,} {self.unit}".rstrip()


def amounts_in(sentence: str) -> list[Amount]:
    """A date is none.

    >>> [str(each) for each in amounts_in("On 3 May I paid €1,200.50 for one hour and 3,5 for it")]
    ['1,200.50 euros', '1 hours', '3.5']
    """
    if days := days_in(sentence, _LEAP_YEAR, is_past=True):
        sentence = sentence.replace(days.phrase, "")
    return [Amount(_number(each), _unit(each)) for each in _AMOUNT.finditer(sentence)]


def _number(found: re.Match[str]) -> Decimal:
    """A comma before three digits parts thousands, and before fewer it is a decimal point."""
    text = found["number"].lower()
    if text in NUMBER_WORDS:
        return Decimal(NUMBER_WORDS.index(text) + 1)
    whole, fraction = text, ""
    if point := re.fullmatch(r"(.+)[.,](\d\d?)|([\d,]+)\.(\d{3})", text):
        whole, fraction = point[1] or point[3], point[2] or point[4]
    number = Decimal(f"{re.sub('[.,]', '', whole)}.{fraction}")
    return number * 1000 if found["thousands"] else number


def _unit(found: re.Match[str]) -> str:
    """In the plural, so that an hour and two hours add up."""
    unit = (found["sign"] or found["unit"] or "").lower()
    if unit in _CURRENCIES or unit in STOP_WORDS:
        return _CURRENCIES.get(unit, "")
    return f"{unit}s" if len(unit) > 3 and not unit.endswith("s") else unit
