"""Separates a task from the time phrase before it, after it, or both."""

import re
from dataclasses import dataclass

from orrin.language.timing.phrases import Slots, read

_MOST_WORDS = 16
_OPENING = re.compile(r"(?i)(?:to|that|about|of)\b")
_UNFINISHED = re.compile(
    r"""(?ix) (?:^|\ )(?:before|after|except|until|till|between|from|or|not|every|other|last|next
    |first|second|third|fourth|past|half|quarter|early|late|around|within|since
    |(?:before|after|during|at)\ (?:breakfast|lunch(?:time)?|dinner|work|school|bed(?:time)?))$"""
)
_PART_OF_TASK = re.compile(r"(?i)(?:^| )(?:for|about|the|an?|my|of|due|is|starts|good)$")
_TIME_LEFT_OVER = re.compile(
    r"""(?ix) \d\ ?[ap]m\b | \d:\d\d | \b(?:every|tomorrow|tonight|noon|midnight|o'clock)\b
    | \b(?:before|after)\ (?:breakfast|lunch|dinner|work)\b"""
)


@dataclass(frozen=True, slots=True)
class Located:
    task: str
    when: str
    """Empty if there is none. It may be unreadable: then asking is better than dropping it."""


def locate(text: str, lead_in: str = "") -> Located:
    """`lead_in` is a phrase that stood before the request, as in "tomorrow, remind me to…".

    >>> locate("tomorrow to call the bank at 5pm")
    Located(task='to call the bank', when='tomorrow at 5pm')
    >>> locate("at 5pm to book a table for Friday")
    Located(task='to book a table for Friday', when='at 5pm')
    """
    leading, rest = _split_leading(text)
    leading = f"{lead_in} {leading}".strip()
    first = read(leading)
    if leading and first is None:
        return Located(rest, leading)
    task, trailing = _split_trailing(rest)
    if first and not _completes(first, trailing, task):
        task, trailing = rest, ""
        if not _is_complete(first) and (extra := _TIME_LEFT_OVER.search(rest)):
            return Located(rest, f"{leading} … {extra[0]}")
    elif trailing and (_UNFINISHED.search(task) or _TIME_LEFT_OVER.search(task)):
        last = read(trailing)
        if _UNFINISHED.search(task) or not (last and _is_complete(last) and last.names_a_day):
            return Located(rest, f"… {' '.join(task.split()[-2:])} {trailing}")
    return Located(task, f"{leading} {trailing}".strip())


def _split_leading(text: str) -> tuple[str, str]:
    words = text.split()
    sizes = range(min(len(words), _MOST_WORDS), 0, -1)
    size = next((n for n in sizes if read(" ".join(words[:n]).rstrip(":"))), 0)
    opening = next((n for n in range(size, len(words)) if _OPENING.fullmatch(words[n])), None)
    # Words between the time and "to" qualify the time in some way that was not understood.
    if opening is not None and not (size and words[size - 1].endswith((":", ","))):
        size = opening if opening <= _MOST_WORDS else size
    return " ".join(words[:size]).rstrip(":,"), " ".join(words[size:])


def _split_trailing(text: str) -> tuple[str, str]:
    words = text.split()
    for start in range(max(len(words) - _MOST_WORDS, 1), len(words)):
        if read(phrase := " ".join(words[start:])):
            return " ".join(words[:start]).rstrip(","), phrase
    return text, ""


def _is_complete(slots: Slots) -> bool:
    return bool(slots.times or slots.part) or "seconds" in (slots.ahead or slots.every or {})


def _completes(first: Slots, trailing: str, task: str) -> bool:
    """Whether a phrase after the task adds to the one before it, or is part of the task."""
    last = read(trailing)
    if last is None or _PART_OF_TASK.search(task) or _UNFINISHED.search(task):
        return False
    if first.names_a_day or first.every:
        return not (first.times or last.names_a_day or last.every) and (
            "seconds" not in (first.ahead or first.every or {})
        )
    return not last.times
