"""What kind of message the user has sent."""

import re
from enum import StrEnum
from functools import lru_cache

from orrin.language.lexicon import english
from orrin.text.words import STOP_WORDS, words


class Intent(StrEnum):
    QUESTION = "question"
    STATEMENT = "statement"
    REQUEST = "request"
    COURTESY = "courtesy"
    FORGET = "forget"
    ACTIVITY = "what are you doing"
    REASON = "why did you do that"
    CHANGES = "what changed"


_ENDS = 300
"""What kind a long message is shows in this many characters at each end."""

_OPENING = re.compile(
    r"(?i)(?:(?:hi|hello|hey|ok|okay|so|and|also|orrin|btw|by the way|fyi|thanks)\b[\s,:!.]+)*"
)
_POLITELY = r"(?:please,?\ )?(?:(?:can|could|would|will)\ you\ )?(?:please\ )?"
_KEEP = re.compile(
    rf"""(?ix) {_POLITELY}(?:remember|note|keep\ in\ mind|(?:don['\u2019]?t|do\ not)\ forget)
    (?:\ that\b|\ this:|[:,])?\s+(?!(?:to|when|where|what|who|how)\b)"""
)
_FORGET = re.compile(
    rf"""(?ix) {_POLITELY}forget\ (?:that\ |about\ |what\ i\ (?:said|told\ you)\ about\ )?
    (?P<what>.+?)(?:,?\ please)?[.!?]*$"""
)
_ASKS = r"(?:who|whom|whose|what|when|where|which|why|how)"
_SUBJECT = r"(?:i|we|you|he|she|it|they|there|my|our|the|this|that|an?|any\w*)"
_HELP = r"(?:help|what\ (?:can|do)\ you\ do|(?:who|what)\ are\ you)\W*$"
_FORMS = [
    (re.compile(rf"(?ix){pattern}"), intent)
    for pattern, intent in (
        (
            r"""(?:hi|hello|hey|thanks|thank\ you|thx|cheers|ok|okay|yes|no|sure|great|cool|nice
            |good\ (?:morning|afternoon|evening|night)|(?:good)?bye|how\ are\ you|never\ ?mind)
            (?:\ (?:there|orrin|a\ lot|(?:so|very)\ much))?\W*$|\W*$""",
            Intent.COURTESY,
        ),
        (_HELP, Intent.REQUEST),
        (
            r"""what(?:\ are|['\u2019]re|\ r|\ have)\ (?:you|u)\ (?:currently\ |been\ )?
            (?:doing|up\ to|working\ on|thinking|watching|busy)""",
            Intent.ACTIVITY,
        ),
        (r"why(?:\ did|\ do|\ have|['\u2019]d)\ (?:you|u)\b|why\W*$", Intent.REASON),
        (
            r"""(?:what(?:['\u2019]?s|\ has|\ have|\ is|\ files)?|(?:has\ )?anything)
            \ (?:changed|new|happened)
            (?:\W*$|\ (?:since|today|yesterday|lately|recently|overnight
            |this|last|in\ the\ (?:last|past))\b)
            |what\ did\ i\ miss\b""",
            Intent.CHANGES,
        ),
        (
            rf"""{_POLITELY}(?:(?:tell|remind)\ me\ (?:again\ )?
            (?:(?:who|what|where|which|why|how)\b|when\b.*\?$|when\b.*\ (?:is|was)\W*$)
            |tell\ me\ (?:about|my|our|the)\b)""",
            Intent.QUESTION,
        ),
        (
            r"""(?:please|(?:can|could|would|will)\ you|let['\u2019]?s|let\ me\ know|remember\ to
            |don['\u2019]?t|do\ not
            |i(?:\ want|\ need|\ would\ like|['\u2019]d\ like)\ you\ to)\b""",
            Intent.REQUEST,
        ),
        (r"(?s).*(?:[?\uff1f][!\s]*|吗)$", Intent.QUESTION),
        (
            r"(?:when|whenever|if|every|each|in|at)\b.*\b(?:tell|remind|notify|alert)\ me\b",
            Intent.REQUEST,
        ),
        (rf"(?:when|where|what|how)\ {_SUBJECT}\b", Intent.STATEMENT),
        (rf"{_ASKS}s?\b|(?:is|are|was|were|does|did|am)\b", Intent.QUESTION),
        (
            r"(?:do|can|could|should|will|would|have|has)\ (?:i|we|you|they|he|she|it)\b",
            Intent.QUESTION,
        ),
    )
]
_COMMANDS = frozenset(
    """add alert ask book brief buy calculate call cancel change check clean clear close compute
    convert copy create delete deploy do download draft draw edit email erase explain fetch find fix
    generate get give go help install keep kill launch list look mail make message monitor move
    notify open order pay phone play print put read reboot remind remove rename reply reserve
    restart run save schedule search send set show shut sing sort start stop summarise summarize
    switch take tell text track translate turn update upload wake watch write""".split()  # noqa: SIM905
)
_OBJECTS = frozenset({"me", "my", "the", "a", "an", "all", "this", "that", "it", "our", "some"})
_CLAUSE = re.compile(r"(?i)\b(?:that|when|whenever|if|whether|to|which|who|what|why|saying|and)\b")
_TELLS = re.compile(
    r"""(?ix) : \s | \b(?:is|are|was|were|am|has|have|had|will|costs|starts|ends|opens|closes|meets
    |leaves|takes|needs|runs|comes|goes|arrives|expires|lives|works|likes|moved
    |[a-z]+ed\ (?:on|at))\b"""
)
_ADVERBS = frozenset(
    """today yesterday tomorrow tonight now once since under near behind inside during until over
    without sometimes often maybe perhaps lately put set read""".split()  # noqa: SIM905
)


@lru_cache(maxsize=1)
def intent_of(text: str) -> Intent:
    """
    >>> [intent_of(t).value for t in ("who is my dentist", "Book club is at 8", "Book a table")]
    ['question', 'statement', 'request']
    """
    text = _without_opening(text if len(text) < 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}")
    if (keep := _KEEP.match(text)) and ("that" in keep[0] or not text.endswith("?")):
        return Intent.STATEMENT
    if _FORGET.match(text):
        return Intent.FORGET
    for pattern, intent in _FORMS:
        if pattern.match(text):
            return intent
    return Intent.REQUEST if _is_imperative(text) else Intent.STATEMENT


def asks_for_help(text: str) -> bool:
    return bool(re.match(f"(?ix){_HELP}", _without_opening(text)))


def fact_in(text: str) -> str:
    """The statement as it was typed, less any "remember that"."""
    keep = _KEEP.match(bare := _without_opening(text))
    return bare[keep.end() :].rstrip("?") if keep else text


def to_forget(text: str) -> str:
    found = _FORGET.match(_without_opening(text)) if len(text) < 2 * _ENDS else None
    return found["what"] if found else ""


def _without_opening(text: str) -> str:
    opening = _OPENING.match(text)
    return (opening and text[opening.end() :]) or text


def _is_imperative(text: str) -> bool:
    """A bare verb, with no second verb that would make the first a noun."""
    first, second = [*words(text[:100]), "", ""][:2]
    has_verb = bool(_TELLS.search(_CLAUSE.split(text[:300])[0]))
    if first in _COMMANDS:
        return second in _OBJECTS or not has_verb
    is_other = first in STOP_WORDS | _ADVERBS or first.endswith(("ing", "ly", "s"))
    is_bare = not (is_other or english().is_past(first) or has_verb)
    return is_bare and second in _OBJECTS and text[len(first) :].startswith(" ")
