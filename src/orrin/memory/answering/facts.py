"""Which statements replace each other. A person has one dentist, but may like many things."""

import re

from orrin.base.text.statements import SECOND_CLAUSE
from orrin.base.text.words import sentences
from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.tokens import tokens_of

_LONGEST = 300
_PREAMBLE = re.compile(
    r"""(?ix) (?: (?: actually|no|sorry|correction|update|now|oh|oops|wait|ok|so|btw|fyi
    |by\ the\ way|i\ (?:got|had)\ (?:that|it)\ wrong|i\ was\ wrong|my\ (?:mistake|bad)
    |scratch\ that|i\ meant|(?:it\ )?turns\ out|these\ days|from\ now\ on
    |change\ of\ plans? )\b\W* )+"""
)
_ONE_AT_A_TIME = {
    "live": r"(?:lives?|living) (?:in|at|on)|moved to",
    "work": r"(?:works?|working) (?:at|for)",
    "trade": r"(?:works?|working) as",
    "park": r"parked",
}
_DOES = re.compile(
    r"(?i)(?P<who>.{1,40}?)(?: am| is| are| have| has|'m|'ve|'s)?(?: now| just)? (?:"
    + "|".join(f"(?P<{name}>{verb})" for name, verb in _ONE_AT_A_TIME.items())
    + r")\b"
)
_FEELS = re.compile(
    r"""(?ix) (?P<who>\w+)\ (?:(?:do(?:es)?(?:n.t|\ not)|no\ longer|now|really)\ )?
    (?:like|love|hate|dislike)s?\ (?P<what>.+?)(?:\ (?:any\ ?more|now|again))?[.!]?$"""
)
_IS = re.compile(
    r"""(?ix) \b(?P<what>(?:my|our|the|\w+['\u2019]s)\ .{1,60}?)\ (?:is|has\ (?:moved|changed)\ to)
    \ (?:now\ )?(?:called\ |named\ )?(?P<value>.+)"""
)
_TURNED = re.compile(
    r"(?P<value>[A-Z][\w.]*(?: [A-Z]\w+){0,2}) is (?P<what>(?:my|our) (?:new \w+|\w+(?= now)))"
    r"(?: now)?[.!]?"
)
"""Without "new" or "now", "Ana is my student" leaves room for other students."""
_SOMEONE = re.compile(r"(?i)(?:he|she|they)\b")
_SORTS = (Shape.EMAIL, Shape.MONEY, Shape.DATE, Shape.CLOCK, Shape.CODE)
_ONE_OF_MANY = "friend, colleague, neighbour, cousin, child, hobby, goal, task, client, meeting"


def theme_of(text: str, speaker: str | None = None, *, about: str = "") -> str | None:
    """What the statement settles, if that can have only one value at a time.

    `about` is whom its "he" or "she" stands for. If that is not known, it settles nothing.

    >>> theme_of("My dentist is Dr Okafor") == theme_of("Actually, my new dentist is Dr Lind.")
    True
    >>> theme_of("I like tea") == theme_of("I like cycling"), theme_of("My dentist is kind")
    (False, None)
    """
    if len(text) > _LONGEST or not says_one_thing(text):
        return None
    text = _without_preamble(text)
    if someone := _SOMEONE.match(text):
        if not about:
            return None
        text = about + text[someone.end() :]
    if feels := _FEELS.match(text):
        return f"{speaker or ''}/{_key(feels['who'])}/like {_key(feels['what'])}"
    if does := _DOES.match(text):
        is_at_times = Shape.FREQUENCY.is_in(text)  # "I work at home on Fridays"
        return None if is_at_times else f"{speaker or ''}/{_key(does['who'])}/{does.lastgroup}"
    if turned := _TURNED.fullmatch(text):
        text = f"{turned['what']} is {turned['value']}"
    if (stated := _IS.match(text)) and (sort := _sort_of(stated["what"], stated["value"])):
        return f"{speaker or ''}/{_key(stated['what'])}/{sort}"
    return None


def says_one_thing(text: str) -> bool:
    """If not, to replace it for one of its facts would take the others too."""
    return len(sentences(text)) == 1 and not SECOND_CLAUSE.search(_without_preamble(text))


def subject_of(text: str) -> set[str]:
    """The keys of what a statement such as "My locker number is 12" is about; none for others."""
    stated = _IS.search(text[:_LONGEST])
    tokens = tokens_of(stated["what"]) if stated else []
    return {token.key for token in tokens if token.is_content} if len(tokens) <= 5 else set()


def _without_preamble(text: str) -> str:
    return text[found.end() :] if (found := _PREAMBLE.match(text)) else text


def _key(phrase: str) -> str:
    ignored = ("my", "our", "the", "new", "current", "s")
    return " ".join(token.key for token in tokens_of(phrase) if token.word not in ignored)


def _sort_of(subject: str, value: str) -> str | None:
    """Where a thing is does not replace when it is, and a description replaces nothing."""
    lexicon = english()
    kin = lexicon.members("famili") - lexicon.members("partner") - lexicon.members("parent")
    if _key(subject) in kin | lexicon.keys(_ONE_OF_MANY):
        return None
    if "favo" in subject:
        return "value"
    if lexicon.key(value) in lexicon.nationalities and "language" not in subject:
        return None
    if value[0].isalpha() and value[0].islower() and not re.match(r"dr\b|\S+@", value):
        starts_with_place = re.match(r"(?:in|on|at|under|behind|inside|next to)\b", value)
        sorts = (Shape.DATE, Shape.CLOCK, Shape.PLACE) if starts_with_place else ()
        return next((sort.name for sort in sorts if sort.is_in(value)), None)
    return next((sort.name for sort in _SORTS if sort.is_in(value)), "name")
