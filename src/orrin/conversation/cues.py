"""What the router reads in a message: its words, and the outline of its grammar.

An encoder knows what a sentence is about, but little of whether it tells, asks or orders. That
shows in the small words and in the forms of the others, whatever the subject.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, pairwise

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.base.text.words import fold, stem, terms
from orrin.goals.language.requests import INDIRECTLY

_ENDS = 300
"""What kind a long message is shows in this many characters at each end."""

_TOKEN = re.compile(r"\S*\w[./]\w*[a-z]{2}\S*|[~/]\S+|\d[\w:.,/%-]*\b|\w+|'s|[:,]", re.IGNORECASE)
_CONTRACTIONS = [
    (re.compile(rf"(?i){short}\b"), full)
    for short, full in (
        (r"\b(?:wat|wot)(?='?s?\b)('?s?)", r"what\1"),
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
    "VERB": """alert beep book buy buzz call change check clean clear close copy cross dial dim
        download draw edit email fix go help install keep kill launch list lock look make message
        move mute nag nudge open order pay phone ping place play poke post print purchase put read
        reply reserve restart run save say schedule search see set share show shut start stop switch
        take text tick transfer turn update wake warn watch""",
}
"""A VERB may also begin a statement, as in "Book club is at 8". An ORDER does not."""

_CLASS_OF = {word: name for name, listed in _CLASSES.items() for word in listed.split()}
ASKING = ("WH", "BE", "DO", "HAVE", "MODAL")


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
    if is_marked_as_question(text) and outline[1] not in ASKING:
        found.append("?")
    return list(dict.fromkeys(found))


def tokens_in(text: str) -> tuple[str, ...]:
    return _tokens(gist(text))


def clear_cache() -> None:
    _tokens.cache_clear()


@lru_cache(maxsize=8)
def _tokens(plain: str) -> tuple[str, ...]:
    for short, full in _CONTRACTIONS:
        plain = short.sub(full, plain)
    return tuple(map(fold, _TOKEN.findall(plain)))


def is_marked_as_question(text: str) -> bool:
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
