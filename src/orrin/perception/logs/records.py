"""Raw lines into records: one for each event, with its severity."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from orrin.text.display import SIGNATURE
from orrin.text.secrets import mask_secrets

LONGEST = 2000
"""Characters of a line that are looked at."""


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Record:
    text: str
    level: Level


_LEVELS = {
    **dict.fromkeys(("trace", "debug", "info", "notice"), Level.INFO),
    **dict.fromkeys(("warn", "warning"), Level.WARNING),
    **dict.fromkeys(
        ("err", "error", "severe", "crit", "critical", "alert", "emerg", "fatal", "panic"),
        Level.ERROR,
    ),
}
_NAMES = "|".join(_LEVELS)
_STATED_LEVEL = re.compile(
    rf"\b({_NAMES.upper()})\b|(?i:[\[<:|=]\s?\"?({_NAMES})\b(?=\s*[\]>|\"]|\s\w+=)|\b({_NAMES}):)"
)
_TROUBLE = re.compile(
    r"""(?ix)(?<!\b0\ )(?<!\bno\ )(?<![/.=-])\b
    (?:[\w.]{0,80}(?:error|exception)|fail(?:ed|ure)|fatal|panic|segfault|traceback|out\ of\ memory)
    \b(?![/=]|:\ 0\b)"""
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_CONTINUATION = re.compile(r"\s|Caused by|During handling of|The above exception")
_EXCEPTION = re.compile(r"[\w.$]{0,200}(?:Error|Exception|Interrupt|Exit)(?::|$)")
_KEY_EDGE = re.compile(r"-----(BEGIN|END)[A-Z ]{0,20}PRIVATE KEY")


def records(lines: Iterable[str]) -> Iterator[Record]:
    """A stack trace belongs to the line before it, and is summed up by its exception."""
    for head, *rest in _events(lines):
        text = mask_secrets(_from_json(head))
        if exceptions := [line for line in rest if _EXCEPTION.match(line)]:
            text += f" — {mask_secrets(exceptions[-1])}"
        yield Record(text, level_of(text))


def masked_lines(lines: Iterable[str]) -> list[str]:
    plain = (_COLOUR.sub("", line).rstrip() for line in lines if SIGNATURE not in line)
    return mask_secrets("\n".join(plain)).splitlines()


def level_of(text: str) -> Level:
    """
    >>> [level_of(t).value for t in ("INFO retry after error", "[warn] slow", "sync failed")]
    ['info', 'warning', 'error']
    """
    if stated := _STATED_LEVEL.search(text):
        return _LEVELS[stated[stated.lastindex or 0].lower()]
    return Level.ERROR if _TROUBLE.search(text) else Level.INFO


def _events(lines: Iterable[str]) -> Iterator[list[str]]:
    event: list[str] = []
    in_key = False
    for raw in lines:
        line = _COLOUR.sub("", raw if raw.startswith("{") else raw[:LONGEST]).strip("\0").rstrip()
        hidden, edges = in_key and " " not in line.strip(), _KEY_EDGE.findall(line)
        in_key = edges[-1] == "BEGIN" if edges else in_key
        if not line or hidden or SIGNATURE in line:
            continue
        if event and _continues(event, line):
            event.append(line)
            continue
        if event:
            yield event
        # Frames whose first line was read earlier have nothing to add.
        event = [] if line[0].isspace() and not _STATED_LEVEL.search(line) else [line.lstrip()]
    if event:
        yield event


def _continues(event: list[str], line: str) -> bool:
    if _CONTINUATION.match(line):
        return not _STATED_LEVEL.search(line[:40]) or line.startswith(("  File", "    ", "\t"))
    if line.startswith("Traceback (") or _EXCEPTION.match(line):
        return level_of(event[0]) is not Level.INFO and (
            line.startswith("Traceback (") or not _EXCEPTION.match(event[-1])
        )
    return False


def _from_json(line: str) -> str:
    """A JSON line reads as its level and message."""
    try:
        fields = json.loads(line) if line.startswith("{") else {}
    except (ValueError, RecursionError):
        fields = {}
    named = {key.lower().lstrip("@"): value for key, value in fields.items()}
    message = [named[k] for k in ("msg", "message", "event", "error", "err") if named.get(k)]
    level = next((named[k] for k in ("level", "severity", "levelname") if k in named), "")
    if isinstance(level, int):  # the scale of pino and bunyan
        level = "error" if level >= 50 else "warning" if level >= 40 else "info"
    text = f"{str(level).upper()} {': '.join(map(str, message))}".strip() if message else line
    return text[:LONGEST]
