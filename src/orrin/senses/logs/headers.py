"""Splits what surrounds a line's timestamp into its level, its source and its message."""

import re
from functools import lru_cache
from typing import NamedTuple

from orrin.senses.logs import levels
from orrin.senses.logs.levels import Level
from orrin.senses.logs.requests import request_in

_SYSLOG = re.compile(
    r" ++[^\s\[\]]++(?<!:) ++([^\s:\[]++|[^:\[]{1,60}+(?=\[\d))(?:\[\d+\])?(?: \([^)]*\))?:(?: |$)"
)
_LETTER = re.compile(r"[\s\d]*\s([VDIWEF])[ /]([^:]{0,60}):")
_GLOG = re.compile(r" +\w+ ([\w.-]+):\d+\] ")
_ACCESS = re.compile(r'"([A-Z]{3,8}) [^"]* HTTP/[\d.]+" (\d{3})\b(?: \S+ "[^"]*" "[^"]*")?')
_SERVER_ERROR = re.compile(r"[ =]5\d\d\b")
_NO_SUCH_PAGE = re.compile(
    r"\(2: No such file or directory\), client: (?!.*upstream: )|\] (?:\w+: )?File does not exist: "
)
"""nginx and Apache log an error for each 404."""
_BRACKETED = r"\[(?:[^\[\]]|\[[^\[\]]*\]){0,200}\]"
_FIELD = re.compile(
    rf"""(?x)[\s\]:|,>-]*(?:({_BRACKETED})|[\d#*:]+(?=\s+[\[*-])
    |([A-Za-z_][\w$]*(?:\.[A-Za-z_][\w$]*)+)(?<!Error)(?<!Exception)(?::\d+)?(?=:|\s+[-:\[]))"""
)
_THREAD = re.compile(r"(?i)[\d\s]|main|thread")
_PLAIN_WORD = re.compile(r"(?<![^\s\[|:])[A-Za-z][A-Za-z_.-]*(?![^\s\]|:\[])")
_MOST_HEADER_FIELDS = 8


class Parts(NamedTuple):
    level: Level
    source: tuple[str, ...]
    """The program, logger and such. A word that ends in a colon is known to be no mere name."""
    message: str


def syslog_header(after: str) -> re.Match[str] | None:
    """The host and program that follow a syslog timestamp."""
    header = _SYSLOG.match(after)
    return header if header and not _states_a_level(after[: header.end(1) + 1]) else None


@lru_cache(maxsize=1000)
def _states_a_level(header: str) -> bool:
    return bool(levels.STATED.search(header))


def source_of(program: str) -> tuple[str, ...]:
    return (re.sub(r"[\d\s]", "", program) + ":",) if program else ()


def access_status(after: str) -> Parts | None:
    """A web server's line is its method and status. Paths and browsers vary without end."""
    if _SERVER_ERROR.search(after) and (failed := request_in(after)) and failed.status >= 500:
        stated = levels.STATED.search(after)
        if not (stated and levels.named_by(stated).is_trouble):
            return Parts(Level.ERROR, (), f"{failed.method} #{failed.status}")
    request = _ACCESS.search(after) if " HTTP/" in after else None
    if request is None or levels.STATED.search(after, 0, request.start()):
        return None
    return Parts(
        Level.ERROR if request[2] >= "500" else Level.INFO, (), f"{request[1]} #{request[2]}"
    )


def without_visitor(line: str) -> tuple[str, str]:
    """A web server's line less its path, referrer and browser, and its status. Others have none."""
    request = _ACCESS.search(line) if " HTTP/" in line else None
    return (line[: request.end(1)] + line[request.end() :], request[2]) if request else (line, "")


def split(before: str, after: str, *, is_syslog: bool, letter: str = "") -> Parts:
    """`letter` is a level that was written as part of the timestamp.

    >>> split("", " [pool-2] WARN  shop.db.Pool - no free slot", is_syslog=False)[1:]
    (('shop.db.Pool:',), 'no free slot')
    """
    source: list[str] = []
    if letter and (glog := _GLOG.match(after)):
        return Parts(levels.LETTERED[letter], (f"{glog[1]}:",), after[glog.end() :])
    if lettered := _LETTER.match(after):
        tag = lettered[2].partition("(")[0].replace(" ", "")
        return Parts(levels.LETTERED[lettered[1]], (f"{tag}:",), after[lettered.end() :])
    if is_syslog and (header := syslog_header(after)):
        source += source_of(header[1])
        after = after[header.end() :]
    if stated := levels.STATED.search(before):
        return Parts(levels.named_by(stated), *_past_fields(source, after))
    stated = levels.STATED.search(after, 0, 200)
    if stated is None:
        return Parts(levels.suggested_by(after), tuple(source), after)
    head, rest = after[: stated.start()], after[stated.end() :]
    fields = re.sub(_BRACKETED, _unless_thread, head)
    if len(fields.split()) > _MOST_HEADER_FIELDS or "=" in stated[0] or len(rest.strip()) < 3:
        return Parts(levels.named_by(stated), tuple(source), after)
    source += _PLAIN_WORD.findall(fields)
    level = Level.WARNING if _NO_SUCH_PAGE.search(rest) else levels.named_by(stated)
    return Parts(level, *_past_fields(source, rest))


def _past_fields(source: list[str], text: str) -> tuple[tuple[str, ...], str]:
    """Passes over the threads, request ids and loggers between a level and its message."""
    while (field := _FIELD.match(text)) and any(map(str.isalpha, text[field.end() :])):
        if name := field[2] or (field[1] and _unless_thread(field).strip(" []:|,>-")):
            source.append(f"{name}:")
        text = text[field.end() :]
    return tuple(source), text.lstrip(" \t]:|,>-")


def _unless_thread(field: re.Match[str]) -> str:
    name = field[field.lastindex or 0]
    return " " if _THREAD.search(name) else name
