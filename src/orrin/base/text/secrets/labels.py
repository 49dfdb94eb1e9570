"""The words that announce a secret, and how to tell one from talk about one."""

import re

from orrin.base.text.vocabulary import GRAMMAR, STATES, Role, role_of

PASSWORD = r"(?:pass(?:word|wd|phrase|code)s?|pass\ phrase|(?<![a-z])(?:pwd?|psk)|(?<=_)pass)"
"""What a person chooses, and so may be any words at all."""

TOKEN = r"""(?:secret(?:_\w{1,30})?|token|credentials?|session_?id
    |(?:api|access|secret|private|license|account)[ _-]?key|(?<=[_?&])key)"""
"""What a program generates."""

QUALIFIER = r"""(?:\ (?:for|to|of|on|at|in|from|i\ use)(?:\ [\w.@'\u2019-]{1,40}){1,6}?
    |\ ?\([^)\n]{1,40}\))?"""

_HEADING = re.compile(
    rf"(?ix)(?:[\w.-]{{1,20}}[ _-]?)??(?:{PASSWORD}|{TOKEN}|totp)"
    rf"(?:[ _-]?(?:hash|value|\d))?{QUALIFIER}"
)
_AT_THE_END = re.compile(rf"(?ix)(?:{PASSWORD}|{TOKEN}){QUALIFIER}[*_]{{0,2}}:[*_]{{0,2}}\s*$")
_REMARKS = (
    GRAMMAR
    | STATES
    | frozenset(
        """same stored kept saved printed taped required needed changed expired different weak
        true false null nil yes n/a behind inside somewhere very really always never optional
        strong protected managed shared generated hashed encrypted compromised leaked""".split()  # noqa: SIM905
    )
)
_WORD = re.compile(r"[A-Za-z][a-z/']*|[A-Z]{2,5}")
_PROGRAM_WORDS = 16


def is_secret_heading(text: str) -> bool:
    """
    >>> [is_secret_heading(t) for t in ("Password", "login_password", "API key", "Tokens used")]
    [True, True, True, False]
    """
    return len(text) < 80 and bool(_HEADING.fullmatch(text.strip(" \t\r\ufeff\"'*`#:")))


def ends_in_a_label(line: str) -> bool:
    return line.rstrip("*_ ").endswith(":") and bool(_AT_THE_END.search(line[-120:]))


def is_remark(text: str) -> bool:
    """Whether what follows "password:" says how things stand, as "too short" does.

    >>> [is_remark(t) for t in ("in the safe", "permission denied", "hunter is weak", "Open4me")]
    [True, True, False, False]
    """
    first, second = [*(word.strip(".,;:!?()") for word in text.split(maxsplit=2)[:2]), "", ""][:2]
    if not _WORD.fullmatch(first):
        return not first
    if first.lower() in _REMARKS:
        return first.islower() or not second or second.islower()
    is_a_part = role_of(first) is Role.PART or first.endswith(("tion", "sion"))
    return is_a_part and second in STATES


def is_generated(value: str, rest: str) -> bool:
    """Whether what follows "token:" is one. A sentence, such as an error's, is not."""
    word = value.strip(".,;)")
    if word.lower() in _REMARKS or value.endswith(":"):
        return False
    is_alone = not re.match(r" +[\w(\"']", rest) or (
        bool(re.match(r" +\S+[=:]", rest)) and not word.isalpha()
    )
    has_digit = len(word) >= 6 and any(map(str.isdigit, word))
    return is_alone or has_digit or len(word) >= _PROGRAM_WORDS or value[0] in "\"'\\"
