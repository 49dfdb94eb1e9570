"""Which log lines say the same of the same thing.

A log's patterns blank every value. A watch must not: a second host that is down is news.
"""

import re

from orrin.base.text.periods import MONTHS, WEEKDAYS

_LONGEST = 2000
_BLANK = "0"
_NUMBERED = "req|request|job|task|thread|exec|pool|worker|attempt|try|retry|session|txn?|run|seq"
_CALENDAR = "|".join(f"{name}|{name[:3]}" for name in (*MONTHS, *WEEKDAYS))
_UNIT = r"[kmgt]i?b|b|bytes?|[mnuµ]?s|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?|[ap]m"
_PIECE = re.compile(
    rf"""(?xi)
      (?P<key>(?:\b|_|(?-i:(?<=[a-z])(?=[A-Z])))(?:uu)?id["']?[=:\ ]\ ?["']?) [\w-]+
    | \b(?P<counted>{_NUMBERED}) [-_]?\d\w*
    | (?P<address>\b\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b | \b(?:[\da-f]{{1,4}}:)+:[\da-f:]*)
    | \b[\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-[\da-f]{{12}}\b
    | \b(?:{_CALENDAR})\b(?=,?[ /-]+(?:\d|{_CALENDAR}))
    | (?<![^\W_]) \d[^\W_]* (?:[.,:]\d[^\W_]*)* (?:\ (?:{_UNIT})\b)?
    | (?P<word>[^\W_]+ (?:-\d{{1,3}}\b)*)"""
)
_AN_ID = re.compile(r"(?i)(?=.*\d)[\da-f]{6,}$|[a-f]{8,}$|(?:[a-z]+\d+){2}(?<=\w{6})[a-z]")
_LONG_NUMBER = re.compile(r"\d{4,}")


def gist(line: str) -> str:
    """Without its counters, times and ids, but with its names, hosts and paths.

    >>> gist("Mar 1 09:00:02 db1 (10.0.0.7:5432) down 35 ms, 3 tries, id=x7, /srv/a/19")
    '0 db1 10.0.0.7 0 down 0 trie id= srv a 0'
    """
    kept: list[str] = []
    for piece in _PIECE.finditer(line[:_LONGEST]):
        word = piece[piece.lastgroup] if piece.lastgroup else _BLANK
        word = _BLANK if _AN_ID.match(word) else _LONG_NUMBER.sub(_BLANK, word)
        if kept[-1:] != [_BLANK]:
            kept.append(word)
        elif word != _BLANK:
            kept.append(word.removesuffix("s"))  # 1 error, 2 errors
    return " ".join(kept)
