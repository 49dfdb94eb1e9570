"""Whether a message has the form of a statement, a question or a request."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from orrin.base.text.words import stem, words
from orrin.conversation.cues import ASKING, class_of, is_marked_as_question, tokens_in

_SHORTEST_FOREIGN = 12
_MAIN_CLAUSE = 8
"""Tokens, within which a message's first verb stands."""

_POLITE = re.compile(r"(?i)(?:please|pls|(?:can|could|would|will) (?:you|u))\b")
_OBLIGATION = re.compile(
    r"\b(?:should|must|gotta|ought|needs?|requires?|wish|(?:has|have|got|is time) to)\b"
)
"""What ought to be may be a request, though it has the form of a statement."""
_WISH = re.compile(
    r"""(?x) \b(?:you|please|(?<!they\ )remind\ me|in\ the\ mood|feel\ like|needs\ (?:to\ be|\w+ed)
    |be\ (?:reminded|woken|notified|alerted)|(?:am|are)\ \w+ing\ to\ (?:find|book|get\ an?)
    |could\ (?:really\ )?(?:use|do\ with)|would\ appreciate|(?:and|so\ i)\ need|be\ needing
    |(?:am|are|was)\ (?:look|seek|search|try|hop|want|wish|hunt|shopp|aim|wonder)ing
    |am\ interested
    |(?:put|add|set)\ (?:it|that|them)\ (?:on|to|down|for))\b"""
)
_WONDERING = re.compile(
    r"(?:any (?:idea|clue)|i (?:can not (?:remember|recall)|forget|wonder)) (?:wh|how)\w*"
)
_WANTS_ONE = re.compile(r"i (?:need|want) (?:an?|some) (?!new )\w+(?: \w+)?")
_OF_A_PERSON = frozenset(
    words(
        """likes loves hates dislikes prefers enjoys adores owns owes speaks eats wears knows lives
        attends teaches studies"""
    )
)
"""Verbs that are seldom nouns, and so make the word before them a name."""
_OPEN_A_STATEMENT = ("I", "HE", "MY", "THE", "PAST")
_BEFORE_A_VERB = ("I", "HE", "YOU", "TO", "MODAL", "DO", "HAVE", "NOT", "WH", "AND", "ME", "THE")
_ADVERBS = words("always often usually sometimes still only also just rarely really all both even")
_PLEASE = ("please", "pls", "plz")
_DIRECT = ("what", "how", "where", "when", "why")
_EMBEDDING = frozenset(
    map(
        stem, words("know knew ask asking wonder sure see learn remember forget explain is me idea")
    )
)
"""After one of these, "what is wrong" is part of a statement."""
_OBJECTS = ("THE", "MY", "ME", "HE")
_AUXILIARIES = frozenset({"BE", "DO", "HAVE", "MODAL"})
_FINITE = _AUXILIARIES | {"PAST"}


def forms_of(text: str) -> list[str]:
    """As cues. Each comes twice, so that they are seldom both dropped."""
    tests = (asks, may_state, only_states, seems_to_request, goes_on_to_request)
    found = [test.__name__ for test in tests if test(text)]
    return [*found, *map(str.upper, found)]


def asks(text: str) -> bool:
    """Whether it may have the form of a question."""
    return is_marked_as_question(text) or _opening(text)[0] in ASKING


def asks_or_orders(text: str) -> bool:
    return _opening(text)[0] in ("WH", "ORDER", "VERB")


def asks_for_a_detail(text: str) -> bool:
    return _opening(text)[0] == "WH" and not may_state(text)


def has_subject_and_verb(text: str) -> bool:
    return not (asks(text) or _AUXILIARIES.isdisjoint(map(class_of, tokens_in(text)[1:])))


def is_a_fragment(text: str) -> bool:
    """It neither asks, orders nor states, and so may complete the message before."""
    opens_a_clause = _opening(text)[0] in (*ASKING, "ORDER", "VERB", "I", "HE", "YOU")
    return not (opens_a_clause or has_subject_and_verb(text))


def may_state(text: str) -> bool:
    """Whether its form allows a statement, as "When I travel..." does and "When is..." does not."""
    first, second = _opening(text)
    is_clause = second in ("I", "HE", "THE", "MY", "TO", "YOU")
    is_inverted = first in ASKING and second in ("I", "HE", "YOU")
    is_inverted |= first in ("BE", "DO") and second == "MY"
    is_question = not is_clause if first == "WH" else is_inverted
    is_question |= bool(_WONDERING.match(" ".join(tokens_in(text))))
    is_request = (first == "ORDER" and second != ":") or _POLITE.match(text) or _books(text)
    return not (is_question or is_request or is_marked_as_question(text))


def seems_to_request(text: str) -> bool:
    """Whether it has a wish, or begins with a verb and has no other to make that a noun."""
    tokens = tokens_in(text)
    first, second, *_ = classes = [*map(class_of, tokens), "", ""]
    clause = takewhile(lambda kind: kind not in ("AND", "WH", "TO"), classes)
    is_bare = (first == "VERB" and second in (*_OBJECTS, "AT", "AND")) or second == "ME"
    is_order = is_bare and first in ("VERB", "WORD") and {*_FINITE, ":"}.isdisjoint(clause)
    wants_a_deed = classes[:3] == ["I", "WANT", "TO"] and classes[3] in ("VERB", "ORDER")
    is_a_wish = first == "I" and (_WISH.search(" ".join(tokens)) or _goes_on_to_order(tokens))
    return is_order or wants_a_deed or bool(is_a_wish or _WANTS_ONE.fullmatch(" ".join(tokens)))


def only_states(text: str) -> bool:
    """Whether it has a subject and a verb, and neither a question, a wish nor an order."""
    tokens = tokens_in(text)
    if tokens[:1] == ("am",) and tokens[1:] and class_of(tokens[1]) == "ING":
        tokens = ("i", *tokens)
    classes = list(map(class_of, tokens))
    if {*classes} - {"NUMBER", ","} == {"FOREIGN"} and len(text) >= _SHORTEST_FOREIGN:
        return may_state(text)  # Orrin takes requests only in English
    is_terse = classes[:1] == ["I"] and classes[2:] in (["WORD"], ["WORDS"])  # "I take zinc"
    if classes[:1] == ["WORD"] and tokens[2:] and tokens[1] in _OF_A_PERSON:  # "bo hates peas"
        classes[:2], is_terse = ["HE", "DO"], True
    if not (len(classes) > 3 or is_terse) or not may_state(text):
        return False
    first, second, *_ = classes
    opens_with_a_verb = first in ("VERB", *ASKING) or (first == "WORD" and second in _OBJECTS)
    has_a_verb = not _FINITE.isdisjoint(classes[1:]) and "WH" not in classes[:3]
    is_wish = ("I", "WANT") in pairwise(classes) or _WISH.search(" ".join(tokens))
    is_wish = is_wish or _OBLIGATION.search(" ".join(tokens[:_MAIN_CLAUSE]))
    is_a_clause = first in _OPEN_A_STATEMENT or (has_a_verb and not opens_with_a_verb)
    goes_on = _goes_on_to_order(tokens) or goes_on_to_request(text)
    return is_a_clause and not (is_wish or goes_on or "WANT" in classes[:4])


def _books(text: str) -> bool:
    """As "schedule tea with Bo" does, and "schedule for May is out" does not."""
    tokens = tokens_in(text)
    is_a_noun = not {*_FINITE, ":"}.isdisjoint(map(class_of, tokens[1:_MAIN_CLAUSE]))
    # "Set alarm for 9", but not the diary's "set up the router at 9" or "set the trap on Monday".
    sets_a_time = [*map(class_of, tokens[1:4])] == ["WORD", "AT", "NUMBER"] and tokens[0] == "set"
    return (sets_a_time or tokens[:1] in (("schedule",), ("reschedule",))) and not is_a_noun


def _goes_on_to_order(tokens: Sequence[str]) -> bool:
    return any(
        joint in (",", ":", "so", "then") and class_of(word) in ("ORDER", "VERB", "DO", "MODAL")
        for joint, word in pairwise(tokens)
    )


def goes_on_to_request(text: str) -> bool:
    """Whether a request or a question begins part of the way in, as after its reason.

    >>> [goes_on_to_request(each) for each in ("tea is ready call me", "they always call me")]
    [True, False]
    """
    tokens = tokens_in(text)
    outline = [(token, class_of(token)) for token in (*tokens, ".")]
    for (last, before), (word, kind), (after, follows) in zip(
        outline, outline[1:], outline[2:], strict=False
    ):
        has_no_subject = before not in _BEFORE_A_VERB and last not in _ADVERBS
        is_an_order = kind in ("VERB", "ORDER") and after in ("me", "us", "it", "them")
        is_a_result = last == "so" and (kind in ("VERB", "ORDER") or after == "me")
        is_inverted = word in _DIRECT and (follows in ASKING or after in ("many", "much", "time"))
        is_polite = (kind, follows) == ("MODAL", "YOU") or (word in _PLEASE and after == ".")
        if is_a_result or is_polite or (has_no_subject and is_an_order):
            return True
        if is_inverted and stem(last) not in _EMBEDDING and before != "AT":
            return True
    return False


def _opening(text: str) -> list[str]:
    return [*map(class_of, tokens_in(text)[:2]), "", ""][:2]
