"""Separates a task from the time phrases before it, within it and after it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.goals.timing.numbers import in_figures
from orrin.goals.timing.phrases import can_begin, read
from orrin.goals.timing.slots import Slots

_MOST_WORDS = 16
_MOST_CLAUSES = 4
_OPENING = re.compile(r"(?i)(?:to|that|about|of)\b")
_UNFINISHED = re.compile(
    r"""(?ix) (?:^|\ )(?:before|after|except|until|till|between|from|or|not|every|other|last|next
    |first|second|third|fourth|past|half|quarter|early|late|around|within|since
    |(?:before|after|during|at)\ (?:breakfast|lunch(?:time)?|dinner|work|school|bed(?:time)?))$"""
)
_PART_OF_TASK = re.compile(r"(?i)(?:^| )(?:for|to|about|the|an?|my|of|good)$")
_STATED = re.compile(r"(?i)(?:^| )(?:due|is|are|starts|ends|expires)$")
_CLAUSE = re.compile(r"(?i)to|that|about|because|so|and|if|re")
_NOT_A_START = re.compile(r"(?i)(?:and|sun|[ap]m|mornings?|afternoons?|evenings?|nights?)\b")
_NO_START = ("and", "am", "sun", "sat", "night")
_DAY_NAME = rf"(?:{'|'.join(WEEKDAYS)})"
_TIME_LEFT_OVER = re.compile(
    r"""(?ix) \d\ ?[ap]m\b | \d:\d\d | \bat\ \d\d?(?:\ (?-i:[a-z])|$) | \b1?\d\ (?:oh?\ \d|[0-5]\d)$
    | \b(?:every|noon|midnight|o'clock|next\ (?:week|month))\b
    | \b(?:tomorrow|tonight)\b(?!') | \b(?:before|after)\ (?:breakfast|lunch|dinner|work)\b"""
)
_DAY_LEFT_OVER = re.compile(
    rf"""(?ix) \b(?:{_DAY_NAME}s?|weekend|the\ \d\d?(?:st|nd|rd|th))\b(?!') | \bsun$
    | \b(?:{"|".join(MONTHS)})\ \d | \d(?:st|nd|rd|th)?\ (?:of\ )?(?:{"|".join(MONTHS)})\b"""
)
_OFFSET = re.compile(r"(?i)\b(?:min(?:ute)?|hour|day|night|week)s? (?:before|after|ahead)\b")
_SECOND_TIME = re.compile(
    r"(?i)\band (?:then |again )*(?:remind me|(?:at|in) \d|tomorrow\b(?!'))|\bagain (?:at|in) \d"
)
_BOUNDS = re.compile(
    r"(?i)\b(?:(?:except|until|till|starting|between|only on) .+"
    r"|for (?:the next )?(?!the )\w+ (?:day|week|month)s?$)"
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
    >>> locate("to call the bank on Friday about the loan")
    Located(task='to call the bank about the loan', when='on Friday')
    """
    leading, rest = _split_leading(text)
    if not (leading := f"{lead_in} {leading}".strip()):
        return locate_within(rest)
    if (first := read(leading)) is None:
        return Located(rest, leading)
    task, trailing = _split_trailing(rest)
    if not _completes(first, trailing, task):
        task, trailing = rest, ""
    if first.every and (end := _BOUNDS.search(rest)) and read(f"{leading} {end[0]}"):
        task, trailing = rest[: end.start()].rstrip(", "), end[0]
    doubts = [_SECOND_TIME, *[_BOUNDS] * bool(first.every)]
    if not (trailing or _is_complete(first)):
        doubts.append(_TIME_LEFT_OVER)
    if extra := _first_of(doubts, task):
        return Located(rest, f"{leading} … {extra[0]}")
    return Located(task, f"{leading} {trailing}".strip())


def locate_within(text: str) -> Located:
    """For a text that starts with the task."""
    task, trailing = _split_trailing(text)
    if trailing and _PART_OF_TASK.search(task):
        return Located(text, "")
    if trailing and _UNFINISHED.search(task):
        return Located(text, f"… {' '.join(task.split()[-2:])} {trailing}")
    shorter, middle = _split_middle(task)
    if slots := read(both := f"{middle} {trailing}".strip()):
        task, when = shorter, both
    elif slots := read(trailing):
        when = trailing
    else:
        return Located(text, "")
    doubts = [_OFFSET, _SECOND_TIME, *[_BOUNDS] * bool(slots.every)]
    if not (_is_complete(slots) and slots.names_a_day):
        doubts.append(_TIME_LEFT_OVER)
    if not (_is_relative(slots) or slots.names_a_day or slots.every):
        doubts.append(_DAY_LEFT_OVER)
    if extra := _first_of(doubts, task):
        return Located(text, f"{extra[0]} … {when}")
    return Located(text if _STATED.search(task) else task, when)


def lift_times(text: str) -> tuple[str, str]:
    """The text without its time phrases, wherever they stand, and those phrases.

    >>> lift_times("on Friday the vet comes at 3pm")
    ('the vet comes', 'on Friday at 3pm')
    """
    words, rest, phrases = text.split(), [], []
    start = 0
    while start < len(words):
        ends = range(min(len(words), start + _MOST_WORDS), start, -1)
        may_start = can_begin(" ".join(words[start : ends[0]])) and words[start] not in _NO_START
        end = next((n for n in ends if may_start and read(_bare(words[start:n]))), None)
        if end:
            phrases.append(_bare(words[start:end]))
        else:
            rest.append(words[start])
        start = end or start + 1
    return " ".join(rest), " ".join(phrases)


def _bare(words: Sequence[str]) -> str:
    return re.sub(r"(?:'s)?[,.;:!?]*$", "", " ".join(words))


def _first_of(doubts: Iterable[re.Pattern[str]], task: str) -> re.Match[str] | None:
    found = (doubt.search(text) for text in (task, in_figures(task)) for doubt in doubts)
    return next(filter(None, found), None)


def _split_leading(text: str) -> tuple[str, str]:
    words = text.split()
    sizes = range(min(len(words), _MOST_WORDS), 0, -1)
    size = next((n for n in sizes if read(" ".join(words[:n]).rstrip(":"))), 0)
    opening = next((n for n in range(size, len(words)) if _OPENING.fullmatch(words[n])), None)
    if opening and opening > size and words[opening - 1].lower() == "not":
        opening -= 1
    # Words between the time and "to" qualify the time in some way that was not understood.
    is_ended = size and words[size - 1].endswith((":", ","))
    if opening is not None and (not is_ended or in_figures(words[size].lower())[0].isdigit()):
        size = opening if opening <= _MOST_WORDS else size
    return " ".join(words[:size]).rstrip(":,"), " ".join(words[size:])


def _split_trailing(text: str) -> tuple[str, str]:
    words = text.split()
    for start in range(max(len(words) - _MOST_WORDS, 1), len(words)):
        if _is_a_time(phrase := " ".join(words[start:])):
            return " ".join(words[:start]).rstrip(","), phrase
    return text, ""


def _split_middle(text: str) -> tuple[str, str]:
    """A phrase that ends the task's first clause, as in "call Ada at 3pm to say thanks"."""
    words = text.split()
    ends = (n for n in range(2, len(words)) if _CLAUSE.fullmatch(words[n]) or "," in words[n - 1])
    for end in islice(ends, _MOST_CLAUSES):
        head, phrase = _split_trailing(" ".join(words[:end]))
        if phrase and not any(each.search(head) for each in (_PART_OF_TASK, _STATED, _UNFINISHED)):
            return " ".join((head, *words[end:])), phrase.rstrip(",")
    return text, ""


def _is_a_time(phrase: str) -> bool:
    """Not the end of "plan a movie night", "get some sun" or "read pages 2 and 3"."""
    return not _NOT_A_START.match(phrase) and read(phrase) is not None


def _is_relative(slots: Slots) -> bool:
    return "seconds" in (slots.ahead or slots.every or {})


def _is_complete(slots: Slots) -> bool:
    return bool(slots.times or slots.part) or _is_relative(slots)


def _completes(first: Slots, trailing: str, task: str) -> bool:
    """Whether a phrase after the task adds to the one before it, or is part of the task."""
    last = read(trailing)
    if last is None or any(each.search(task) for each in (_PART_OF_TASK, _STATED, _UNFINISHED)):
        return False
    if last.shift or _is_relative(first):
        return False
    if last.every or last.days_off:
        return True
    if first.names_a_day or first.every:
        return not (first.times or last.names_a_day)
    return not last.times
