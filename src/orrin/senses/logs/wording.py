"""Reduces a message to its words, with a blank wherever a value was filled in."""

import re
from functools import lru_cache

from orrin.base.text.secrets import MASK
from orrin.base.text.vocabulary import GRAMMAR, LINKS, STATES, Role, role_of
from orrin.senses.timestamps import MONTHS

BLANK = "_"
MOST_WORDS = 60

_ASSIGNED = re.compile(r"""=(?:"[^"]{0,300}"|'[^']{0,300}'|[^\s,;)\]}]*)""")
_TELLING_KEY = re.compile(r"(?i)\b(?:msg|message|err|error|event|reason|cause|exception)$")
_QUOTED = re.compile(r"""(?<!\w)(?:'[^']{0,200}'|"[^"\s]{0,200}"(?!:)|`[^`]{0,200}`)""")
_NUMBER_IN_SCRIPT = re.compile(r"(?<=[\u2e80-\uffff])\d+|(?<!\d)\d+(?=[\u2e80-\uffff])")
_CHUNK = re.compile(r"""[^\s,;()\[\]{}<>"|=]+""")
_ADDRESS = re.compile(r"[/\\@]|^~|^(?:[0-9A-Fa-f]{0,4}:){3}")
_PIECE = re.compile(r"\w(?:[\w$'~+-]|\.(?=\w))*")
_VALUE = re.compile(
    r".*\d.*|[a-f]{6,}|[A-F]{6,}|.{60,}"
    r"|.*\.(?!service$|timer$|mount$|socket$)(?:[a-z]+|[A-Z]{3})"  # a systemd unit is no file
)
_ERRNO = re.compile(r"E[A-Z]{2,14}")
_VALUE_WORDS = frozenset(
    {"true", "false", "null", "nil", "True", "False", "None", "AM", "PM", "UTC", "GMT", "localhost"}
    | {name.capitalize() for name in (*MONTHS, "mon", "tue", "wed", "thu", "fri", "sat", "sun")}
)
_UNIT = re.compile(
    r"(?i)[kmgt]i?b?|b|bytes?|[mnuµ]?s|(?:milli|micro)?sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?"
)
_NAMING = frozenset(
    {"user", "username", "account", "customer", "host", "tenant", "recipient", "sender"}
)
_HOLDING = frozenset({"table", "bucket", "topic", "queue", "collection", "namespace", "schema"})
"""After a word such as "in", one of these is followed by its name."""

_NAMED_BEFORE_ASIDE = re.compile(rf"(?i)\b({'|'.join(sorted(_NAMING))}) ([\w-]+)(?= [\[(]|[,;])")


def words_of(message: str) -> list[str]:
    """
    >>> " ".join(words_of("Sent 3 files (1.2 MB) to /srv/in for user ada, mode=fast-ish"))
    'Sent _ file _ to _ for user _ mode _'
    """
    message = message.replace(MASK, "0")
    if not message.isascii():  # some scripts put no space around a number
        message = _NUMBER_IN_SCRIPT.sub(" 0 ", message)
    if "=" in message:
        message = _ASSIGNED.sub(_assigned, message)
    message = _NAMED_BEFORE_ASIDE.sub(_unnamed, message)
    words: list[str] = []
    for chunk in _CHUNK.findall(_QUOTED.sub(_quoted, message)):
        for word in _pieces(chunk):
            if not words or words[-1] != BLANK:
                words.append(word)
            elif word != BLANK and not _UNIT.fullmatch(word):
                words.append(word if word in GRAMMAR else _singular(word))
    return _without_names(words[:MOST_WORDS])


def _assigned(match: re.Match[str]) -> str:
    value = match[0][1:].strip("\"'")
    key = match.string[max(match.start() - 10, 0) : match.start()]
    is_errno = key.lower().endswith(("errno", "code")) and _ERRNO.fullmatch(value)
    is_telling = is_errno or value.lower() in STATES or _TELLING_KEY.search(key)
    return f" {value} " if is_telling else " 0 "


def _quoted(match: re.Match[str]) -> str:
    """What is in quotes is a value, unless it is a phrase that says what went wrong."""
    words = match[0][1:-1].lower().split()
    is_phrase = len(words) > 1 and any(word in STATES or word in ("no", "not") for word in words)
    return f" {match[0][1:-1]} " if is_phrase else " 0 "


def _unnamed(match: re.Match[str]) -> str:
    is_name = match[2].lower() not in STATES and match[2] not in GRAMMAR
    return f"{match[1]} 0" if is_name else match[0]


@lru_cache(maxsize=10_000)
def _pieces(chunk: str) -> tuple[str, ...]:
    if _ADDRESS.search(chunk):
        return (BLANK,)
    pieces = _PIECE.findall(chunk)
    return tuple(BLANK if p in _VALUE_WORDS or _VALUE.fullmatch(p) else p for p in pieces)


def _singular(word: str) -> str:
    return word[:-1] if word[-1] == "s" and role_of(word[:-1]) is not Role.NAME else word


def _is_proper(word: str) -> bool:
    return word.istitle() and role_of(word) is Role.NAME


def _without_names(words: list[str]) -> list[str]:
    """Blanks a word whose place gives it away: "user X", "in table X", and "for X from"."""
    kept = words[:1]
    for before, word, after in zip(words, words[1:], [*words[2:], BLANK], strict=False):
        is_surname = kept[-1] == BLANK and before.istitle() and word.istitle()
        if (_is_proper(before) and _is_proper(word)) or (is_surname and word.lower() not in STATES):
            continue  # a full name is one name
        stands_alone = after == BLANK or after in GRAMMAR or role_of(word) is Role.NAME
        stands_alone = stands_alone or (before.islower() and word.istitle())
        holds = before in _HOLDING and len(kept) > 1 and kept[-2] in LINKS
        is_naming = holds or before.lower() in _NAMING
        named = (is_naming and stands_alone) or (before, after) == ("for", "from")
        is_state = word.endswith("ed") if after == "from" else word.lower() in STATES
        if named and not is_state and word not in GRAMMAR:
            word = BLANK
        if word != BLANK or kept[-1] != BLANK:
            kept.append(word)
    return kept
