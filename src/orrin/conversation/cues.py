"""What the router reads in a message: its words, and the outline of its grammar.

An encoder knows what a sentence is about, but little of whether it tells, asks or orders. That
shows in the small words and in the forms of the others, whatever the subject.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, takewhile

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.base.text.words import fold, stem, terms, words
from orrin.goals.language.requests import INDIRECTLY

_ENDS = 300
"""What kind a long message is shows in this many characters at each end."""

_MAIN_CLAUSE = 8
"""Tokens, within which a message's first verb stands."""

_TOKEN = re.compile(r"\S*\w[./]\w*[a-z]{2}\S*|[~/]\S+|\d[\w:.,/%-]*\b|\w+|'s|[:,]", re.IGNORECASE)
_CONTRACTIONS = [
    (re.compile(rf"(?i){short}\b"), full)
    for short, full in (
        (r"\b(what|where|when|who|how|that|there)'?s", r"\1 is"),
        (r"\b(it|he|she)'s", r"\1 is"),
        (r"\bcan(?:'?t|not)", "can not"),
        (r"\bwon'?t", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|must|\w+ould)n'?t", r"\1 not"),
        (r"'m|(?<=\bi)m", " am"),
        (r"'re", " are"),
        (r"'ve", " have"),
        (r"'ll", " will"),
        (r"'d", " would"),
        ("would (?:like|love)", "want"),
        (r"\bto[- ]?do(?=s?\b)(?:s|(?= list)|(?<=[-o]do))", "todo"),
        (r"\bu", "you"),
    )
]
_OPENING = re.compile(
    r"(?i)^(?:(?:hey|hi|hello|ok|okay|oh|so|um|well|and|also|orrin|please|pls|plz|kindly)"
    r"[\s,:!.]+)+(?=\w+\W+\w)"
)
_INDIRECT = re.compile(rf"(?i)^{INDIRECTLY} ")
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
_WANTS_ONE = re.compile(r"i (?:need|want) (?:an?|some) (?!new )\w+(?: \w+)?")
_OF_A_PERSON = frozenset(
    words("likes loves hates dislikes prefers enjoys adores owns owes speaks eats wears knows")
)
"""Verbs that are seldom nouns, and so make the word before them a name."""
_CLASSES = {
    "WH": "what where when who whom whose which why how",
    "BE": "is are was were am",
    "DO": "do does did",
    "HAVE": "has have had",
    "MODAL": "can could will would should shall must might",
    "I": "i we",
    "HE": "he she it they there",
    "YOU": "you",
    "ME": "me us him them",
    "THE": "the a an this that these those some any all every each",
    "MY": "my our your his her their its 's",
    "TO": "to",
    "AT": "at on in for from with by of about off up into onto under over until since behind",
    "AND": "and but or so because if",
    "NOT": "not no never",
    "WANT": "want need wanna",
    "PLEASE": "please",
    "DAY": f"today tomorrow tonight yesterday {' '.join(WEEKDAYS)}",
    "MONTH": " ".join(MONTHS),
    "PAST": """ate became began bought broke brought built came caught chose drank drove fell felt
        flew forgot found gave got grew heard held hid kept knew left lent lost made meant met paid
        ran rode said sang sat saw sent slept sold spent spoke stole swam taught thought threw told
        took went woke won wore wrote""",
    "ORDER": """add ask bring calculate cancel convert create delete disable enable erase explain
        fetch find get give inform let notify remind remove rename send sing tell translate unlock
        write""",
    "VERB": """alert book buy call change check clean clear close copy dial dim download draw edit
        email fix go help install keep kill launch list lock look make message move mute open order
        pay phone place play post print purchase put read reply reserve restart run save say
        schedule search see set share show shut start stop switch take text transfer turn update
        wake watch""",
}
"""A VERB may also begin a statement, as in "Book club is at 8". An ORDER does not."""

_CLASS_OF = {word: name for name, listed in _CLASSES.items() for word in listed.split()}
_ASKING = ("WH", "BE", "DO", "HAVE", "MODAL")
_OPEN_A_STATEMENT = ("I", "HE", "MY", "THE", "PAST")
_OBJECTS = ("THE", "MY", "ME", "HE")
_FINITE = frozenset({"BE", "DO", "HAVE", "MODAL", "PAST"})


def gist(text: str) -> str:
    """A message of bounded length, less any greeting before it and any stop after it."""
    text = text if len(text) < 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}"
    plain = _INDIRECT.sub("can you ", _OPENING.sub("", text.replace("\u2019", "'")))
    return plain.rstrip(".!?\uff1f ") or text


def strangeness(text: str, is_familiar: Callable[[str], bool]) -> list[str]:
    """Talk of the disk or the clock has few words, and talk of the user's life has any."""
    said = [term for term in terms(gist(text)) if not term[0].isdigit()]
    strange = sum(not is_familiar(term) for term in said)
    found = [f"over {number} strange" for number in range(min(strange, 4))]
    found.append(f"{round(3 * strange / max(len(said), 1))} thirds strange")
    return [*found, *map(str.upper, found)]  # twice, so that they are seldom both dropped


def cues(text: str) -> list[str]:
    """
    >>> [cue for cue in cues("Bought a kettle") if cue.startswith("^")]
    ['^ PAST', '^ PAST THE', '^ PAST THE WORD', '^ PAST THE WORD $', '^ bought', '^ bought a']
    """
    tokens = tokens_in(text)
    classes = list(map(class_of, tokens))
    outline = ["^", *(name for name, _ in groupby(classes)), "$"]
    stems = [
        c if c in ("NUMBER", "PATH") else stem(t) for t, c in zip(tokens, classes, strict=True)
    ]
    found = [
        *(" ".join(outline[:size]) for size in range(2, 6)),
        *(" ".join(["^", *stems[:size]]) for size in (1, 2)),
        *map(" ".join, pairwise(outline)),
        *map(" ".join, zip(outline, outline[1:], outline[2:], strict=False)),
        *stems,
        *map(" ".join, pairwise([*stems, "$"])),
        f"length {min(len(tokens), 4) if len(tokens) < 14 else 14}",
    ]
    # After "where" or "did" the mark adds nothing, and people leave it out.
    if _is_marked_as_question(text) and outline[1] not in _ASKING:
        found.append("?")
    return list(dict.fromkeys(found))


def asks(text: str) -> bool:
    """Whether it may have the form of a question."""
    return _is_marked_as_question(text) or _opening(text)[0] in _ASKING


def may_state(text: str) -> bool:
    """Whether its form allows a statement, as "When I travel..." does and "When is..." does not."""
    first, second = _opening(text)
    is_clause = second in ("I", "HE", "THE", "MY", "TO", "YOU")
    is_inverted = first in _ASKING and second in ("I", "HE", "YOU")
    is_inverted |= first in ("BE", "DO") and second == "MY"
    is_question = not is_clause if first == "WH" else is_inverted
    is_request = (first == "ORDER" and second != ":") or _POLITE.match(text) or _books(text)
    return not (is_question or is_request or _is_marked_as_question(text))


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
    is_terse = classes[:1] == ["I"] and classes[2:] in (["WORD"], ["WORDS"])  # "I take zinc"
    if classes[:1] == ["WORD"] and tokens[2:] and tokens[1] in _OF_A_PERSON:  # "bo hates peas"
        classes[:2], is_terse = ["HE", "DO"], True
    if not (len(classes) > 3 or is_terse) or not may_state(text):
        return False
    first, second, *_ = classes
    opens_with_a_verb = first in ("VERB", *_ASKING) or (first == "WORD" and second in _OBJECTS)
    has_a_verb = not _FINITE.isdisjoint(classes[1:]) and "WH" not in classes[:3]
    is_wish = ("I", "WANT") in pairwise(classes) or _WISH.search(" ".join(tokens))
    is_wish = is_wish or _OBLIGATION.search(" ".join(tokens[:_MAIN_CLAUSE]))
    is_a_clause = first in _OPEN_A_STATEMENT or (has_a_verb and not opens_with_a_verb)
    return is_a_clause and not (is_wish or _goes_on_to_order(tokens) or "WANT" in classes[:4])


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


def _opening(text: str) -> list[str]:
    return [*map(class_of, tokens_in(text)[:2]), "", ""][:2]


def tokens_in(text: str) -> tuple[str, ...]:
    return _tokens(gist(text))


def clear_cache() -> None:
    _tokens.cache_clear()


@lru_cache(maxsize=8)
def _tokens(plain: str) -> tuple[str, ...]:
    for short, full in _CONTRACTIONS:
        plain = short.sub(full, plain)
    return tuple(map(fold, _TOKEN.findall(plain)))


def _is_marked_as_question(text: str) -> bool:
    return text.rstrip("! ").endswith(("?", "\uff1f", "吗"))


def class_of(token: str) -> str:
    if token in _CLASS_OF or token in ":,":
        return _CLASS_OF.get(token, token)
    if token[0].isdigit():
        return "NUMBER"
    if not token.isascii():
        return "FOREIGN"
    if "." in token or "/" in token:
        return "PATH"
    if len(token) > 4 and token.endswith(("ed", "ing")):
        return "PAST" if token.endswith("ed") else "ING"
    return "WORDS" if token.endswith("s") and not token.endswith("ss") else "WORD"
