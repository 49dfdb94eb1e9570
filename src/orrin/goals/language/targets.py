"""Parts "Thursday's run reminder" into the words for a goal, and the part of it that is meant."""

import re
from dataclasses import replace
from functools import lru_cache

from orrin.base.text.words import terms
from orrin.goals.timing.numbers import in_figures
from orrin.goals.timing.parts import Part
from orrin.goals.timing.phrases import read
from orrin.goals.timing.slots import Slots

_MOST_WORDS = 8
_POSSESSIVE = re.compile(r"(?i)(?:'s?|(?:(?<=today)|(?<=tonight)|(?<=tomorrow))s)$")
_SPOKEN_TIME = re.compile(r"\d\d?[ .](?:oh? \d|[0-5]\d)")
_THE_NEXT = re.compile(r"(?i)\b(?:next(?: time)?|this (?:time|once))\b")
_ONE_DAY = re.compile(r"(?i)\b(?:on|this|coming|for)\b")
_A_STRETCH = re.compile(r"(?i)\b(?:from|starting|after|before|until|till)\b")


def parted(target: str, task: str) -> tuple[str, Part] | None:
    """A time that is in the goal's own words, as in "the Friday report", only names the goal.

    None for several days, or a stretch of them.

    >>> words, part = parted("Thursday's run reminder", "to run")
    >>> words, part.slots.weekdays, part.is_once
    ('run reminder', (3,), True)
    """
    rest, slots, is_once, own = [""], Slots(), False, set(terms(task))
    pieces = _pieces(target)
    for index, (text, said) in enumerate(pieces):
        is_possessive, led = bool(_POSSESSIVE.search(text)), f"{rest[-1]} {text}"
        if not said or (set(terms(text)) <= own and (not is_possessive or text in task)):
            rest.append(text)
        elif _A_STRETCH.search(led) or slots.filled().keys() & said.filled().keys():
            return None
        else:
            slots = replace(slots, **said.filled())
            is_one_day = said.weekdays and (_ONE_DAY.search(led) or index == len(pieces) - 1)
            is_once |= not said.every and bool(is_possessive or is_one_day)
    words = " ".join(rest).strip()
    if "next" not in own and _THE_NEXT.search(words):
        words, is_once = _THE_NEXT.sub("", words).strip(), True
    return words, Part(slots, is_once)


@lru_cache(maxsize=8)
def _pieces(target: str) -> list[tuple[str, Slots | None]]:
    """Each longest time phrase, and the words between them."""
    words, pieces = target.split(), []
    while words:
        phrases = (" ".join(words[:size]) for size in range(min(len(words), _MOST_WORDS), 0, -1))
        text = next((each for each in phrases if _read(each)), words[0])
        pieces.append((text, _read(text)))
        del words[: len(text.split())]
    return pieces


def _read(phrase: str) -> Slots | None:
    is_spoken = _SPOKEN_TIME.fullmatch(in_figures(phrase.lower()))
    return read(f"at {phrase}" if is_spoken else _POSSESSIVE.sub("", phrase))
