"""Brings the many ways to write a date or a time to the few that the phrases know."""

import re
from difflib import get_close_matches

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.timing.numbers import in_figures

MONTH = f"(?:{'|'.join(f'{name}|{name[:3]}' for name in MONTHS)}|sept)"
WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thur?s?|fri|sat|sun)"

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_PLACE_OF = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_ORDINAL = rf"(?:(twenty|thirty)[ -])?({'|'.join(_PLACE_OF)})\b"
_AS_A_DAY = re.compile(
    rf"(\b{MONTH} |\bthe |(?=[a-z -]+? (?:of|{MONTH})\b))\b{_ORDINAL}(?! (?:{WEEKDAY}|week|one)\b)"
)
_LIKE_A_WEEKDAY = re.compile(rf"\b(?!{WEEKDAY}\b)[mtwfs][a-z]{{2,6}}d(?:ay|ya|y)\b(?<!sturdy)")
_RESPELLED = [
    (re.compile(written), plain)
    for written, plain in (
        (r"(?<![a-z])([ap])[. ] ?m\b\.?", r"\1m"),
        (r"\b(\d\d?(?::\d\d)?)([ap])\b", r"\1\2m"),
        (r"\b2 thousand(?: and)? ([1-9]\d)\b", r"20\1"),
        (r"(?<=\d\d) ?'(\d\d)\b|(?<=[a-z]) '(\d\d)\b", r" 20\1\2"),
        (r"(?<=\d)t(?=\d\d:)|[()]", " "),
        (r"(\d:\d\d):\d\d(?!\d)", r"\1"),
        (rf"\b({MONTH}|{WEEKDAY})\.(?= |$)", r"\1"),
        (rf"\b(\d\d?([-/]){MONTH})\2(\d\d)\b(?!:)", r"\1 20\3"),
        (rf"(?<=\d)[-/.]?({MONTH})(?![a-z])", r" \1"),
        (rf"\b({MONTH})[-/.]?(?=\d)", r"\1 "),
        (r"\b(20\d\d)(0[1-9]|1[0-2])([0-3]\d)\b", r"\1-\2-\3"),
        (rf"\b(20\d\d),? ({MONTH} \d\d?(?:st|nd|rd|th)?)\b(?!:| ?[ap]m)", r"\2 \1"),
        (rf"\b(20\d\d)[-/. ](\d\d? {MONTH})\b", r"\2 \1"),
        (r"\b(?:early|late) (?:in the )?(?=(?:morning|afternoon|evening|night),? at \d)", ""),
        (r"(\d(?: ?[ap]m)? in the) (?:early|late) ", r"\1 "),
        (r"(?<=\d) more (?=[a-z])", " "),
        (r"(?<=[\dmk]) (?:sharp|on the dot)\b|(?<=at )exactly |(?<=[ap]m)-?ish\b", ""),
        (r"(?<=week)'s\b| :(?= )", ""),
        (r"\bo' clock\b", "o'clock"),
        (r"\bmid[- ]night\b", "midnight"),
        (r"\bmid[- ]day\b|\bnoon(?:time|ish)\b", "noon"),
        (r"\b(\d\d?) ?-?ish\b", r"around \1"),
        (r"(?<=[\dy]) for (?=\d\d?(?::| ?[ap]m))| -+ ?(?=\d\d?(?::| ?[ap]m))", " at "),
        (r"\b((?:to)?night|morning|afternoon|evening),? (?=\d\d?$)", r"\1 at "),
        (r"\b([a-z]{4,}?)(?<!christma)(?:'s|s'|s)(?= day\b| eve\b)", r"\1"),
        (r"\b(new year|valentine|patrick)'?s\b", r"\1"),
        (r"\b(?:saint|st\.) ", "st "),
        ("  +", " "),
    )
]


def respelled(phrase: str) -> str:
    """
    >>> respelled("Sep-23-2027, nine a.m."), respelled("the twenty-second of May")
    ('sep 23-2027, 9 am', 'the 22th of may')
    """
    text = in_figures(_AS_A_DAY.sub(_day, " ".join(phrase.lower().replace("\u2019", "'").split())))
    text = _LIKE_A_WEEKDAY.sub(_weekday, text)
    for written, plain in _RESPELLED:
        text = written.sub(plain, text)
    return text.strip(" ,")


def _weekday(found: re.Match[str]) -> str:
    """A slip such as "wensday" would otherwise be left in the task, and the day be today."""
    alike = [each for each in WEEKDAYS if each[0] == found[0][0]]
    return next(iter(get_close_matches(found[0], alike, 1, 0.8)), found[0])


def _day(found: re.Match[str]) -> str:
    lead, tens, unit = found.groups()
    return f"{lead}{ {'twenty': 20, 'thirty': 30}.get(tens, 0) + _PLACE_OF[unit] }th"
