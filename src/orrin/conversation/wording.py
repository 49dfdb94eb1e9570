"""The words that frame a fact to keep or to forget, and that pick one of Orrin's offers."""

import re
from collections.abc import Sequence

from orrin.base.text.words import words

_OPENERS = (
    r"(?:(?:actually|also|and|by\ the\ way|btw|hey|hi|oh|ok|okay|orrin|so|sorry)\b[\s,:!.]+)*"
)
_POLITELY = rf"{_OPENERS}(?:please,?\ )?(?:(?:can|could|would|will)\ you\ )?(?:please\ )?"
_KEEP = re.compile(
    rf"""(?ix) {_POLITELY}(?:remember|(?:(?:make|take)\ a\ )?note|keep\ in\ mind
    |(?:save|store|keep)(?=\ this:)|(?:don['\u2019]?t|do\ not|never)\ forget)
    (?:\ that\b|\ this:|\ to\ self[:,]|[:,])?\s+
    (?!(?:to|when|where|what|who|how|down|on\ my|in\ (?:my|the)\ (?:calendar|diary))\b)"""
)
_WHAT_WAS_SAID = r"""(?:that\ |about\ |the\ (?:fact\ that|note\ about|memory\ of)[ ]
    |what\ (?:i\ (?:said|told\ you)|you\ know)\ about\ )?"""
_FORGET = re.compile(
    rf"(?ix) {_POLITELY}forget\ {_WHAT_WAS_SAID}(?P<what>.+?)(?:,?\ please)?[.!?]*$"
)
_ERASE = re.compile(
    rf"""(?ix) \b(?:forget|delete|erase|remove|wipe|unlearn|rid\ of|remember(?:ing)?)[ ]
    {_WHAT_WAS_SAID}(?P<what>.+?)(?:\ from\ (?:your\ )?memory|\ now|,?\ please)*[.!?]*$"""
)
_LONGEST_TO_FORGET = 600

_PLACES = (("1", "one", "first", "former"), ("2", "two", "second", "latter"))
_YES = re.compile(
    r"(?i)(?:(?:y|yes|yep|yeah|sure|ok|okay|do it|go ahead|please)\b\W*)+(?:thanks\W*)?"
)
_PLACE = re.compile(r"(?i)\W*(?:the |number |option )?(\w+)(?: one)?(?:,? please)?\W*")
_KEEP_IT = re.compile(r"(?i)(?:just |please |yes,? )*(?:remember|note|keep)(?: it| that| this)?\W*")
_UNDO = re.compile(
    r"""(?ix) (?:(?:no|oh|oops|wait|sorry|actually|please)\W+)*
    (?:(?:undo|revert)(?:\ (?:it|that))? | (?:put|bring|get)\ (?:it|that|them)\ back
    | i\ still\ (?:need|want)\ (?:it|that|them))(?:,?\ please)?\W*"""
)
_LONGEST_PICK = 40


def says_to_keep(text: str) -> bool:
    keep = _KEEP.match(text)
    return bool(keep and ("that" in keep[0] or not text.endswith("?")) and not _is_keep_it(text))


def fact_in(text: str) -> str:
    """The statement as it was typed, less any "remember that"."""
    keep = _KEEP.match(text)
    return text[keep.end() :].rstrip("?") if keep else text


def says_to_forget(text: str) -> bool:
    """Not "forget the reminder", which cancels one."""
    found = _FORGET.match(text) if len(text) < _LONGEST_TO_FORGET else None
    return bool(found) and not re.search(r"(?i)\breminder\b", text)


def to_forget(text: str) -> str:
    if len(text) >= _LONGEST_TO_FORGET:
        return ""
    found = _FORGET.match(text) or _ERASE.search(text)
    return found["what"] if found else ""


def picked(text: str, offers: Sequence[str]) -> str | None:
    """
    >>> [picked(text, ["list.add", "remember"]) for text in ("yes", "the second", "note it", "3")]
    ['list.add', 'remember', 'remember', None]
    """
    if len(text) > _LONGEST_PICK:
        return None
    if _is_keep_it(text):
        return "remember"
    word = "1" if says_yes(text) else (found := _PLACE.fullmatch(text)) and found[1].lower()
    return next((o for o, names in zip(offers, _PLACES, strict=False) if word in names), None)


def says_yes(text: str) -> bool:
    return len(text) <= _LONGEST_PICK and bool(_YES.fullmatch(text))


def says_to_undo(text: str) -> bool:
    return len(text) <= _LONGEST_PICK and bool(_UNDO.fullmatch(text))


def says_to_scratch(text: str) -> bool:
    """After a fact, the same words begin a correction."""
    return words(text[:_LONGEST_PICK])[-3:] in (
        ["scratch", "that"],
        ["actually", "scratch", "that"],
    )


def _is_keep_it(text: str) -> bool:
    return len(text) <= _LONGEST_PICK and bool(_KEEP_IT.fullmatch(text))
