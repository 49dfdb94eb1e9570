"""What kind of message the user has sent."""

import re
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile

from orrin.base.text.words import STOP_WORDS, sentences, words
from orrin.memory.answering.claims import is_unsettled
from orrin.memory.answering.lexicon import OPENERS, english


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

_OPENING = re.compile(rf"(?i)(?:(?:{OPENERS}|by the way)\b[\s,:!.]+)*")
_POLITELY = r"(?:please,?\ )?(?:(?:can|could|would|will)\ you\ )?(?:please\ )?"
_KEEP = re.compile(
    rf"""(?ix) {_POLITELY}(?:remember|(?:(?:make|take)\ a\ )?note|keep\ in\ mind
    |(?:save|store|keep)(?=\ this:)|(?:don['\u2019]?t|do\ not|never)\ forget)
    (?:\ that\b|\ this:|\ to\ self[:,]|[:,])?\s+(?!(?:to|when|where|what|who|how)\b)"""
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
            r"""(?:(?:hi|hello|hey|thanks|thank\ you|thx|cheers|ok|okay|yes|yep|yeah|no|nope|sure
            |(?:that['\u2019]?s\ )?(?:great|cool|nice|fine|perfect|right)|lol|haha|hm+|oh|wow
            |sorry|got\ it|i\ see|see\ you|well\ done|good\ (?:morning|afternoon|evening|night|job)
            |(?:good)?bye|how\ are\ you|never\ ?mind)
            (?:\ (?:there|orrin|a\ lot|(?:so|very)\ much))?\b\W*)+$|\W*$""",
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
            (?:who|what|where|which|why|how|when)\b
            |tell\ me\ (?:about|my|our|the)\b|show\ me\ what\ you\ know
            |(?:tell|give|show)\ me\ (?:my|our|the|\w+['\u2019]s)\ (?!.*\b(?:digest|brief|goals))
            |(?:find|remember|recall)\ (?:my|our|\w+['\u2019]s)\ .*\?$)
            |do\ u\b|any\ idea\b|i\ wonder\ (?:if|whether|{_ASKS})\b|i\ (?:need|want)\ to\ know\b
            |.*,\ {_ASKS}\ (?:is|was)\ it$""",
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
            r"""(?:when|whenever|if|every|each|in|at)\b.*
            (?<!will\ )\b(?:tell|remind|notify|alert)\ me\b""",
            Intent.REQUEST,
        ),
        (
            rf"""(?:when|where|what|how)\ {_SUBJECT}\b(?:\S*\ \S+){{3}}|how\ to\ .*:\ \S
            |(?:am|was|were)\ (?:at|in|on|off|[a-z]{{2,}}(?<!th)ing)\b|[\w-]+:\ \S""",
            Intent.STATEMENT,
        ),
        (rf"{_ASKS}s?\b|(?:is|are|was|were|does|did|am)\b", Intent.QUESTION),
        (
            r"""(?:do|can|could|should|will|would|have|has)\ (?:i|we|you|they|he|she|it)\b
            |(?:can|could|should|will|would|has)\ (?:my|our|the|(?-i:[A-Z]\w+))
            \ (?!.*\b(?:is|was|has|lives|works)\b)[a-z]*[^\Ws]\b""",
            Intent.QUESTION,
        ),
    )
]
_COMMANDS = frozenset(
    """alert book brief buy call change check clean clear close copy deploy do download draft draw
    edit email find fix get give go help install keep kill launch list lock look mail make message
    monitor move open order pay phone play print put read reboot reply reserve restart run save
    schedule search set show shut sort start stop switch take text track turn update upload wake
    watch write""".split()  # noqa: SIM905
)
"""Each may also begin a statement, as in "Book club is at 8"."""
_ONLY_COMMANDS = frozenset(
    """add ask calculate cancel compute convert create delete dim disable enable erase explain fetch
    generate mute notify remind remove rename send sing sudo summarise summarize tell translate
    uninstall unlock""".split()  # noqa: SIM905
)
_MAKE_IT_A_NOUN = frozenset({"of", "number", "day", "club", "code", "address", "date"})
_OBJECTS = frozenset({"me", "my", "the", "a", "an", "all", "this", "that", "it", "our", "some"})
_CLAUSE = re.compile(r"(?i)\b(?:that|when|whenever|if|whether|to|which|who|what|why|saying|and)\b")
_TELLS = re.compile(
    r"""(?ix) : \s | \b(?:is|are|was|were|am|has|have|had|will|costs|starts|ends|opens|closes|meets
    |leaves|takes|needs|runs|comes|goes|arrives|expires|lives|works|likes|moved
    |falls|sits|gets|went|[a-z]+ed\ (?:on|at|today|yesterday|last))\b"""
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


def facts_before_question(text: str) -> str:
    """The statements with which a message begins, as in "I sold the car. Where is the bike?"."""
    *leading, _ = sentences(text) or [""]
    told = takewhile(lambda each: intent_of(each) is Intent.STATEMENT, leading)
    return " ".join(fact_in(each) for each in told if not is_unsettled(each))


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
    if first in _ONLY_COMMANDS:
        return True
    if first in _COMMANDS:
        return second in _OBJECTS or not (has_verb or second in _MAKE_IT_A_NOUN)
    is_other = first in STOP_WORDS | _ADVERBS or first.endswith(("ing", "ly", "s"))
    is_bare = not (is_other or english().is_past(first) or has_verb)
    is_bare = is_bare and english().key(first) not in english().people  # "Dad a nurse"
    return is_bare and second in _OBJECTS and text[len(first) :].startswith(" ")
