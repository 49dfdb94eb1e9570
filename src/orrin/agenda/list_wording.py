"""The list and the items that a message names."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import pairwise

from orrin.agenda.lists import list_called
from orrin.agenda.types import TO_DO
from orrin.base.text.words import STOP_WORDS, stem, terms, words
from orrin.goals.language.requests import plainly, unhesitating
from orrin.goals.timing.locate import lift_times

LONGEST = 2000

_TO_DO = r"(?:things\ to\ do|to-?do'?s?|to\ do(?:'?s|(?=\ list|:))|tasks?|chores|errands)"
_OF_A_NAME = rf"(?!(?:{'|'.join(STOP_WORDS)}|whole|entire|onto|off|new)\ )"
_LIST = re.compile(
    rf"""(?ix) \b(?:(?:my|our|the|an?)\ )?(?:new\ )?(?:list\ of\ (?P<of>{_TO_DO}|groceries|shopping)
    |list\ (?:called|named|titled)\ ["“]?(?P<called>[\w'-]+)["”]?
    |(?P<known>{_TO_DO}|groceries|(?:grocery\ )?shopping(?=\ list)
        |(?:(?<=\ to\ )|(?<=\ on\ )|(?<=\ off\ )|(?<=\ from\ )|(?<=my\ )|(?<=the\ ))
        shopping(?=\W*$))
    (?:\ list)?
    |(?P<wanted>\w+s)\ to\ (?:watch|read|try|visit|see)\ list
    |(?:(?:(?:(?<=(?:to|on)\ the\ )|(?<=(?:to|on)\ my\ )){_OF_A_NAME}[\w'-]+\ )??
        {_OF_A_NAME}(?P<name>[\w'-]+)\ )?(?<!^)list)
    (?!\w)"""
)
_USUAL_NAMES = ("shopping", "grocery", "groceries")
_DEED = re.compile(r"(?i)^(?:(?:i|we)(?:'ve| have| just| already)* )?\w+ ")
_HERE = "\0"
"""Stands where the list was named."""

_ADD = (
    r"(?:add?(?:ing)?|put|stick|throw|place|insert|include|pop|list"
    r"|chuck|whack|bung|(?:write|note|jot)(?:\ down)?)"
)
_ONTO = r"(?:to|on|onto|in|into|as|under)"
_TOO = r"(?:,?\ (?:too|as\ well|also))?"
_ITEM_IN = [
    re.compile(rf"(?ix){form}")
    for form in (
        rf"{_HERE}\ ?(?::|,?\ (?:please\ )?(?={_ADD}\ ))\ ?(?:{_ADD}\ )?(.+)",
        rf"^(?:one\ more|another)\b.*\ for\ {_HERE},?\ (.+)",
        rf"\b{_ADD}\ (.+?)\ (?:down\ )?{_ONTO}\ {_HERE}",
        rf"\b(?:need|want|like)\ (.+?)\ (?:to\ be\ )?(?:(?:added|put)\ )?{_ONTO}\ {_HERE}",
        r"""\b(?:out\ of|low\ on|no\ more|have\ no|(?:have|got)\ any(?:\ more)?|last\ of
        |need(?:\ more)?|have\ to)\ (?:to\ )?(.+?)(?:\ left)?
        (?:[,.;]|\ (?:so|and\ (?=put|add)|please|can|could|will|put|add|stick|pop|throw)\b)""",
        r"\b(?:if|is|are|sure|have|(?:check|look)\ for)\ (.+?)(?:\ (?:is|are)(?:n'?t|\ not)?)?"
        rf"\ [oi]n\ {_HERE}",
        rf"{_HERE}\ (?:(?:needs|with|to)\ )?(?!(?:please|for\ me|if|unless|of)\b)(.+)",
        rf"^(?!(?:i|we|is|are)\b)(.+?)(?:\ (?:needs?\ to|should|can)\ (?:go|be))?"
        rf"\ on(?:to)?\ {_HERE}",
        rf"^(?:i|we)\ (?:need|have)\ to\ (?:buy\ )?([^{_HERE}]+)$",
        rf"^(?:(?:please|and|also|oh|(?:can|could)\ you)\ )*{_ADD}\ ([^{_HERE}]+?)"
        rf"(?:\ {_ONTO}\ (?:there|it|that))?{_TOO}(?:,?\ thanks)?$",
        rf"^(?!.*\b(?:{_ADD}|i|we|you|new)\b)([^{_HERE}]+)$",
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
    r"|.* (?:put|add|stick|pop|throw) (?:it|that|them|those|some)"
)
_NEW_LIST = re.compile(
    r"""(?ix) (?:(?:i\ (?:want|need)(?:\ to)?|keep|make|create|start|begin|set\ up)\ (?:me\ )?)*
    (?:an?\ |(?=new\ ))(?:new\ )?(?:(?P<before>[\w'-]+)\ )?list
    (?:\ (?:called|named|titled|of|for(?!\ me))
        \ (?:["“]?[\w'-]+\ ){0,2}?["“]?(?P<after>[\w'-]+)["”]?(?:\ to\ \w+)?)?"""
)
_GOES_ON = re.compile(
    rf"(?ix)\b{_ADD}\ .+\ {_ONTO}\ {_HERE}[,;]?\ (?:and|then|but|plus|also|except)\ (?!thank)\w"
)
_PAIRS = re.compile(
    r"""(?ix) \b(?:mac(?:aroni)?\ and\ cheese|fish\ and\ chips|half\ and\ half|salt\ and\ vinegar
    |cheese\ and\ onion|sweet\ and\ sour)\b"""
)
"""Each is one thing to buy."""
_PLACES = words("last first second third fourth fifth sixth seventh eighth ninth tenth")
_PLACE = re.compile(rf"(?i)\bthe ({'|'.join(_PLACES)})(?: (?:one|item|task|thing)\b|$)")
_NEARLY = 0.9
_FILLER = re.compile(r"(?i)^(?:(?:also|some|the|more) )+|,? (?:please|too|as well)$")
_MANAGING = frozenset(
    terms(
        """add already anything anymore blank buy cancel check clear complete completely content
        cross current delete done don dont drop empty entire erase everything finish forget get got
        hear include item know left let like list longer make mark more need nix no not now off out
        put read remember remove reset rid scrap scratch see show start afresh away strike take tell
        thing throw tick today want whether whole wipe write down bought purchased thanks"""
    )
)
_OF_THE_WHOLE = frozenset(
    words(
        """afresh anymore away blank cancel check clear complete completely content contents
        cross current delete drop empty entire erase everything forget get item items
        let like list longer make need nix now off out remove reset rid scrap scratch start strike
        take thanks thing things throw tick want whole wipe"""
    )
)
_OF_A_PART = re.compile(
    r"(?i)\b(?:done|did|some|few|most|other|these|those|which|(?:i|we) (?:have|already)"
    r"|complete (?:item|thing)s?)\b"
)


def list_in(text: str) -> str | None:
    """Empty for "my list", and None if no list is spoken of."""
    found = [next(filter(None, each.groups()), "") for each in _LIST.finditer(text[:LONGEST])]
    names = (list_called(respelt(name.lower(), _USUAL_NAMES)) for name in found if name)
    return next(names, "") if found else None


def respelt(name: str, known: Iterable[str]) -> str:
    """The known name of which it is a slip or another form, if there is one.

    >>> [respelt(each, ["shopping"]) for each in ("shoping", "shoppign", "shipping")]
    ['shopping', 'shopping', 'shipping']
    """

    def is_near(other: str) -> bool:
        is_shuffled = len(name) > 5 and name[0] == other[0] and sorted(name) == sorted(other)
        is_alike = SequenceMatcher(None, name, other).ratio() >= _NEARLY
        return is_shuffled or is_alike or stem(name) == stem(other)

    names = sorted(known)
    return name if name in names or not name.isalpha() else next(filter(is_near, names), name)


def new_list_in(text: str) -> str | None:
    """The name in a request to start a list with nothing on it. Empty if it gives none."""
    if not (found := _NEW_LIST.fullmatch(plainly(text[:LONGEST]))):
        return None
    name = found["before"] or found["after"]
    return list_in(f"the {name} list") or "" if name else ""


def goes_on_after_its_list(text: str) -> bool:
    """As "add tea to the list and phone Bo" does."""
    return bool(_GOES_ON.search(_LIST.sub(_HERE, text[:LONGEST])))


def names_another(text: str, items: Iterable[str]) -> bool:
    """Whether a word beside an item's own makes it another thing, as "oat" does of "milk"."""
    own = {term for each in items for term in terms(each)}
    for clause in re.split(r"[,.;:]", _LIST.sub(",", _DEED.sub("", plainly(text[:LONGEST])))):
        for pair in pairwise(words(clause)):
            others = [word for word in pair if stem(word) not in own]
            if len(others) == 1 and item_terms(others[0]):
                return True
    return False


def names_a_part(text: str) -> bool:
    """Whether any word may narrow a request to empty a list.

    >>> names_a_part("cross everything off my list"), names_a_part("clear what is done")
    (False, True)
    """
    rest = _LIST.sub(" ", plainly(text[:LONGEST]))
    return bool(_OF_A_PART.search(rest) or any(map(terms, set(words(rest)) - _OF_THE_WHOLE)))


def new_items_in(text: str) -> str | None:
    """
    >>> new_items_in("we're out of olive oil, so put it on the grocery list")
    'olive oil'
    """
    plain = _LIST.sub(_HERE, unhesitating(text[:LONGEST]).rstrip(".!? "))
    for form in _ITEM_IN:
        found = form.search(plain)
        item = _FILLER.sub("", found[1]).strip() if found else ""
        if not (_NO_ITEM.fullmatch(item) or _HERE in item):
            return item
    return None


def split_items(text: str, *, are_tasks: bool) -> list[str]:
    """A task may itself list things, so each part must have two words to be a task of its own.

    >>> split_items("rice, fish and chips and jam", are_tasks=False)
    ['rice', 'fish and chips', 'jam']
    >>> split_items("buy rice, tea and jam", are_tasks=True)
    ['buy rice, tea and jam']
    """
    if ";" in text:
        return [*filter(None, re.split(r" *; *(?:and )?", text))]
    joined = _PAIRS.sub(lambda pair: pair[0].replace(" ", _HERE), text)
    parts = [e.replace(_HERE, " ") for e in re.split(r" *, *(?:and )?| and ", joined) if e]
    is_a_series = "," in text and parts[2:] and all(map(_may_be_a_task, parts))
    return [text] if are_tasks and not is_a_series else parts


def _may_be_a_task(text: str) -> bool:
    first, *rest = text.lower().split() or [""]
    return bool(rest) and first not in STOP_WORDS


def place_in(text: str) -> int | None:
    """The index that "the second one" or "the last item" means."""
    found = _PLACE.search(text[:LONGEST].rstrip(".! "))
    return _PLACES.index(found[1].lower()) - 1 if found else None


def plainly_adds(text: str, topic: str) -> bool:
    """Whatever the item's words suggest: it names a usual list, or goes on from the last one."""
    text = text[:LONGEST].rstrip(".!? ")
    if list_in(text) in ("shopping", TO_DO) or any(e["called"] for e in _LIST.finditer(text)):
        return bool(_ADDS_TO_A_LIST.fullmatch(_LIST.sub(_HERE, text)))
    has_the_form = _TO_BUY.match(text) or (list_in(topic) and _ADDS_MORE.fullmatch(text))
    return bool(has_the_form) and not lift_times(text)[1]


def item_terms(text: str) -> set[str]:
    """Those of its words that may belong to an item."""
    return set(terms(_LIST.sub(" ", text[:LONGEST]))) - _MANAGING
