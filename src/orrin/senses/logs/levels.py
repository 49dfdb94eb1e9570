"""How severe a line is: what it says of itself, or else what its words suggest."""

import errno
import os
import re
from enum import StrEnum
from functools import cached_property


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    TROUBLE = "trouble"
    """It states no level, but speaks of a failure."""
    ERROR = "error"
    FATAL = "fatal"
    EMERGENCY = "emergency"
    """The whole system is unusable."""

    @cached_property
    def rank(self) -> int:
        return _RANKS[self]

    @cached_property
    def is_trouble(self) -> bool:
        return self.rank >= Level.TROUBLE.rank


_RANKS = {level: rank for rank, level in enumerate(Level)}

BY_PRIORITY = (
    Level.EMERGENCY,
    Level.FATAL,
    Level.FATAL,
    Level.ERROR,
    Level.WARNING,
    *[Level.INFO] * 3,
)
"""Syslog's scale."""

NAMED = {
    **dict.fromkeys(("trace", "debug", "dbg", "fine", "finer", "finest", "verbose"), Level.INFO),
    **dict.fromkeys(("info", "inf", "information", "notice", "note", "log"), Level.INFO),
    **dict.fromkeys(("warn", "warning", "wrn"), Level.WARNING),
    **dict.fromkeys(("err", "error", "severe", "fail"), Level.ERROR),
    **dict.fromkeys(("crit", "critical", "alert", "fatal", "ftl", "panic", "dpanic"), Level.FATAL),
    **dict.fromkeys(("emerg", "emergency"), Level.EMERGENCY),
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
_CRASHES = r"""crashed|segfault|segmentation\ fault|core\ dumped|dumped\ core|out\ of\ memory
    |oom[\ -]kill(?:e[dr])?|failed\ with\ result"""
_CRASH = re.compile(rf"(?ix)\b(?:{_CRASHES})\b")
_DEATH = re.compile(r"(?i)\b(?:sigkill|sigsegv|sigabrt|by signal|aborting|outofmemory|panic)")
_TROUBLE = re.compile(
    rf"""(?ix)(?<!\b0\ )(?<!\bno\ )(?<!without\ )(?<![/.-])\b
    (?:(?-i:[\w.]{{1,80}}(?:Error|Exception))|error|exception|fail(?:ed|ure)|fatal|panic(?:ked)?
    |{_CRASHES}|no\ space\ left
    |(?:exit(?:ed)?(?:\ with)?(?:\ exit)?\ (?:code|status)|non-zero\ (?:exit\ )?code):?\ [1-9]\d*
    |(?:connection|access|permission)\ (?:refused|denied)|timed\ out|unreachable|not\ responding
    |corrupt(?:ed|ion)?|deadlock|read-only\ file\ system|disk\ (?:is\ )?full)
    \b(?!/|-\w|(?::\ |=)(?:0|false|null|nil|none)\b)"""
)
_SYSTEM_ERRORS = "|".join(sorted({re.escape(os.strerror(code)) for code in errno.errorcode}))
_COMPLAINT = re.compile(
    rf"""(?x)[:\]]\ (?:{_SYSTEM_ERRORS}|(?:command\ )?not\ found|unbound\ variable)(?:$|[:.(]|\ \()
    |:\ (?:line\ \d+:\ +\d+\ (?:Killed|Aborted)|command\ not\ found)\b|^\W*(?:Killed|Aborted)$"""
)
"""How a shell or a tool reports a failure: what it tried, a colon, and the system's own words."""

_DUMPED = re.compile(r"(?i)(?:[:=] ?(?:0x[0-9a-f]+|(?:[0-9a-f]{8}){1,2})|\.\. ?\d)$")
_DIFFICULTY = re.compile(r"(?i)\b(?:can(?:no|')t|could(?: no|n')t|unable to|too many)\b")


def named_by(stated: re.Match[str]) -> Level:
    return NAMED[stated[stated.lastindex or 0].lower()]


def suggested_by(message: str) -> Level:
    """
    >>> [suggested_by(t).value for t in ("sync failed", "7 passed, 0 failed", "GET /error/page")]
    ['trouble', 'info', 'info']
    """
    if _TROUBLE.search(message) or _COMPLAINT.search(message):
        return Level.TROUBLE
    return Level.WARNING if _DIFFICULTY.search(message) else Level.INFO


def is_crash(message: str) -> bool:
    """Whether it says that a process died."""
    return bool(_CRASH.search(message) or _DEATH.search(message))


def given_priority(level: Level, priority: Level, message: str) -> Level:
    """A priority overrules what a message merely suggests, unless that is a crash.

    systemd files a unit's failure as a warning, and the kernel a segfault as information.
    """
    is_hint = level is Level.TROUBLE or (level is Level.WARNING and not STATED.search(message))
    if is_hint and not _CRASH.search(message):
        return priority
    return max(level, priority, key=lambda each: each.rank)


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
