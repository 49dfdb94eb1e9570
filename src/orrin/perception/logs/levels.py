"""How severe a line is: what it says of itself, or else what its words suggest."""

import re
from enum import StrEnum


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    TROUBLE = "trouble"
    """It states no level, but speaks of a failure."""
    ERROR = "error"
    FATAL = "fatal"


NAMED = {
    **dict.fromkeys(("trace", "debug", "dbg", "fine", "finer", "finest", "verbose"), Level.INFO),
    **dict.fromkeys(("info", "inf", "information", "notice", "note", "log"), Level.INFO),
    **dict.fromkeys(("warn", "warning", "wrn"), Level.WARNING),
    **dict.fromkeys(("err", "error", "severe", "fail"), Level.ERROR),
    **dict.fromkeys(("crit", "critical", "alert", "emerg", "emergency"), Level.FATAL),
    **dict.fromkeys(("fatal", "ftl", "panic"), Level.FATAL),
}
LETTERED = {
    **dict.fromkeys("VDI", Level.INFO),
    "W": Level.WARNING,
    "E": Level.ERROR,
    "F": Level.FATAL,
}

_NAMES = "|".join(NAMED)
_UNLIKE_PROSE = "|".join(name for name in NAMED if name not in ("log", "note", "trace", "fine"))
STATED = re.compile(
    rf"""(?x)(?<![\w/=-])(?<![a-z]\.(?![A-Z]))(?:({_NAMES.upper()})(?![\w/=-]|\.\w)
    |(?i:(?<=[\[<|:])\ ?({_NAMES})(?=\ *[\]>|])|({_UNLIKE_PROSE})(?::(?!\ ?0\b)|\t|\ \ )))
    |(?i:\b(?:level|lvl|severity)="?({_NAMES})\b)"""
)
_TROUBLE = re.compile(
    r"""(?ix)(?<!\b0\ )(?<!\bno\ )(?<!without\ )(?<![/.-])\b
    (?:(?-i:[\w.]{1,80}(?:Error|Exception))|error|exception|fail(?:ed|ure)|fatal|panic(?:ked)?
    |crashed|segfault|segmentation\ fault|out\ of\ memory|no\ space\ left
    |(?:connection|access|permission)\ (?:refused|denied)|timed\ out|unreachable|not\ responding
    |corrupt(?:ed|ion)?|deadlock|core\ dumped|read-only\ file\ system|disk\ (?:is\ )?full)
    \b(?!/|-\w|(?::\ |=)(?:0|false|null|nil|none)\b)"""
)
_DUMPED = re.compile(r"(?i)(?:[:=] ?(?:0x[0-9a-f]+|(?:[0-9a-f]{8}){1,2})|\.\. ?\d)$")
_DIFFICULTY = re.compile(r"(?i)\b(?:can(?:no|')t|could(?: no|n')t|unable to|too many)\b")


def named_by(stated: re.Match[str]) -> Level:
    return NAMED[stated[stated.lastindex or 0].lower()]


def suggested_by(message: str) -> Level:
    """
    >>> [suggested_by(t).value for t in ("sync failed", "7 passed, 0 failed", "GET /error/page")]
    ['trouble', 'info', 'info']
    """
    if _TROUBLE.search(message):
        return Level.TROUBLE
    return Level.WARNING if _DIFFICULTY.search(message) else Level.INFO


def is_state_dump(line: str) -> bool:
    """Whether it only gives a register or a flag, as crash reports do by the dozen.

    >>> is_state_dump("ERROR CR2: 00007f3a1c000000"), is_state_dump("ERROR write failed: 0x8007")
    (True, False)
    """
    stated = STATED.search(line)
    return (
        bool(_DUMPED.search(line))
        and suggested_by(line[stated.end() if stated else 0 :]) is Level.INFO
    )
