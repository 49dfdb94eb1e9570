"""The list and the items that a message names."""

import re

from orrin.agenda.lists import list_called
from orrin.agenda.types import TO_DO
from orrin.base.text.words import STOP_WORDS, terms
from orrin.goals.timing.locate import lift_times

LONGEST = 2000

_TO_DO = r"(?:things\ to\ do|to-?do'?s?|to\ do(?:'?s|(?=\ list|:))|tasks?|chores|errands)"
_LIST = re.compile(
    rf"""(?ix) \b(?:(?:my|our|the|an?)\ )?(?:list\ of\ (?P<of>{_TO_DO}|groceries)
    |(?P<known>{_TO_DO}|groceries|(?:grocery\ )?shopping(?=\ list)
        |(?:(?<=\ to\ )|(?<=\ on\ )|(?<=\ off\ )|(?<=\ from\ )|(?<=my\ )|(?<=the\ ))
        shopping(?=\W*$))
    (?:\ list)?
    |(?:(?!(?:{"|".join(STOP_WORDS)}|whole|entire|onto|off)\ )(?P<name>[\w'-]+)\ )?(?<!^)list)\b"""
)
_HERE = "\0"
"""Stands where the list was named."""

_ADD = (
    r"(?:add(?:ing)?|put|stick|throw|place|insert|include|pop|list|(?:write|note|jot)(?:\ down)?)"
)
_ONTO = r"(?:to|on|onto|in|into|as)"
_TOO = r"(?:,?\ (?:too|as\ well|also))?"
_ITEM_IN = [
    re.compile(rf"(?ix){form}")
    for form in (
        rf"{_HERE}\ ?(?::|,?\ (?:please\ )?(?={_ADD}\ ))\ ?(?:{_ADD}\ )?(.+)",
        rf"\b{_ADD}\ (.+?)\ (?:down\ )?{_ONTO}\ {_HERE}",
        rf"\b(?:need|want|like)\ (.+?)\ (?:to\ be\ )?(?:(?:added|put)\ )?{_ONTO}\ {_HERE}",
        r"""\b(?:out\ of|low\ on|no\ more|have\ no|(?:have|got)\ any(?:\ more)?|last\ of
        |need(?:\ more)?|have\ to)\ (?:to\ )?(.+?)(?:\ left)?
        (?:[,.;]|\ (?:so|please|can|could|will|put|add)\ )""",
        rf"\b(?:if|is|are|sure|have|for)\ (.+?)(?:\ (?:is|are)(?:n'?t|\ not)?)?\ [oi]n\ {_HERE}",
        rf"{_HERE}\ (?:(?:needs|with|to)\ )?(?!(?:please|for\ me|if|unless)\b)(.+)",
        rf"^(?:i|we)\ (?:need|have)\ to\ (?:buy\ )?([^{_HERE}]+)$",
        rf"^(?:(?:please|and|also|oh)\ )*{_ADD}\ ([^{_HERE}]+?)"
        rf"(?:\ {_ONTO}\ (?:there|it|that))?{_TOO}$",
    )
]
_ADDS_TO_A_LIST = re.compile(rf"(?ix)(?:please\ )?(?:add|put)\ .+\ {_ONTO}\ {_HERE}")
_ADDS_MORE = re.compile(
    rf"""(?ix)(?:(?:please|and|also|oh)\ )*(?:add|put|stick)(?:\ (?!{_ONTO}\b)\S+)+?
    (?:\ {_ONTO}\ (?:there|it|that){_TOO}|,?\ (?:too|as\ well|also))"""
)
_TO_BUY = re.compile(r"(?i)(?:i|we) (?:need|have) to buy (?!an? )\w+(?:,? \w+){0,3}$")
_NO_ITEM = re.compile(
    r"(?i)(?:it|that|this|them|those|some|more|something|an? (?:new )?(?:item|thing))?"
)
_FILLER = re.compile(r"(?i)^(?:some|the|more) |,? (?:please|too|as well)$")
_MANAGING = frozenset(
    terms(
        """add already anything anymore blank buy cancel check clear complete completely content
        cross current delete done don drop empty entire erase everything finish forget get got hear
        include item know left let like list longer make mark more need nix no not now off out put
        read remember remove reset rid scrap scratch see show start afresh away strike take tell
        thing throw tick today want whether whole wipe write down"""
    )
)


def list_in(text: str) -> str | None:
    """Empty for "my list", and None if no list is spoken of."""
    found = [each["of"] or each["known"] or each["name"] for each in _LIST.finditer(text[:LONGEST])]
    return next((list_called(name) for name in found if name), "") if found else None


def new_items_in(text: str) -> str | None:
    """
    >>> new_items_in("we're out of olive oil, so put it on the grocery list")
    'olive oil'
    """
    plain = _LIST.sub(_HERE, text[:LONGEST].replace("\u2019", "'").rstrip(".!? "))
    for form in _ITEM_IN:
        found = form.search(plain)
        item = _FILLER.sub("", found[1]).strip() if found else ""
        if not (_NO_ITEM.fullmatch(item) or _HERE in item):
            return item
    return None


def plainly_adds(text: str, topic: str) -> bool:
    """Whatever the item's words suggest: it names a usual list, or goes on from the last one."""
    text = text[:LONGEST].rstrip(".!? ")
    if list_in(text) in ("shopping", TO_DO):
        return bool(_ADDS_TO_A_LIST.fullmatch(_LIST.sub(_HERE, text)))
    has_the_form = _TO_BUY.match(text) or (list_in(topic) and _ADDS_MORE.fullmatch(text))
    return bool(has_the_form) and not lift_times(text)[1]


def item_terms(text: str) -> set[str]:
    """Those of its words that may belong to an item."""
    return set(terms(_LIST.sub(" ", text[:LONGEST]))) - _MANAGING
