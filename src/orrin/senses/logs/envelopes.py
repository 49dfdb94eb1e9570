"""Takes off what a container runtime, the journal or syslog's protocol put around a line."""

import json
import re
from datetime import UTC, datetime, tzinfo
from typing import Any, NamedTuple

from orrin.base.text.lines import NARROW, decode_lines
from orrin.senses.logs import structured
from orrin.senses.logs.levels import BY_PRIORITY, Level

JOURNAL_FIELDS = (
    *("MESSAGE", "PRIORITY", "SYSLOG_IDENTIFIER", "_COMM", "_HOSTNAME", "_TRANSPORT"),
    "CONTAINER_NAME",
)

_DOCKER_FIELDS = frozenset({"log", "stream", "time"})
_DOCKER_PIECE = 16 << 10
"""Docker cuts a line after so many bytes."""

_LONGEST_JOINED = 256 << 10
_DEEPEST = 3
_OPENING = re.compile(r"[{<]|\[pod/|\d{1,3}\||[^ ]++ ++(?:std|\|)")
"""Every envelope begins so, and few other lines do."""
_CRI = re.compile(r"(\d{4}-\d\d-\d\dT\S+) (std(?:out|err)) ([FP])(?::\S*)?(?: |$)")
_COMPOSE = re.compile(
    r"(?:[\w.-]{1,100}[-_]\d{1,3} |\d{1,3}\|[\w.-]{1,100}) *\| |\[pod/[^\] ]{1,300}\] "
)
_SYSLOG = re.compile(
    r"""(?x)<(?P<priority>\d{1,3})>
    (?:1\ (?P<time>\S+)\ (?P<host>\S+)\ (?P<program>\S+)\ \S+\ \S+
    \ (?:-|(?:\[(?:[^\]\\]|\\.)*\])+)(?:\ \ufeff?|$))?"""
)


class Line(NamedTuple):
    """What a program wrote, and what its envelope said of that."""

    text: str
    timestamp: str = ""
    priority: Level | None = None
    number: int = 0
    """In its file, if that is known."""


class Unwrapper:
    """It serves one log, since a runtime cuts a long line into several records.

    >>> Unwrapper().unwrap(Line("2027-03-01T09:00:00Z stderr F panic: boom"))[0][:2]
    ('panic: boom', '2027-03-01T09:00:00Z')
    """

    def __init__(self, zone: tzinfo = UTC) -> None:
        self._zone = zone
        self.unfinished: dict[str, str] = {}
        """By stream."""

    def unwrap(self, line: Line, depth: int = _DEEPEST) -> list[Line]:
        inside = self._open(line.text) if depth and _OPENING.match(line.text) else None
        if inside is None:
            return [line]
        lines = (
            Line(text, line.timestamp or time, priority or line.priority, line.number)
            for text, time, priority, _ in inside
        )
        return [innermost for each in lines for innermost in self.unwrap(each, depth - 1)]

    def _open(self, text: str) -> list[Line] | None:
        """None if it is no envelope."""
        if text.startswith("{"):
            return self._open_json(text)
        if header := _SYSLOG.match(text):
            return [_from_syslog(header, text[header.end() :])]
        if header := _CRI.match(text):
            return self._join(text[header.end() :], header[1], header[2], is_cut=header[3] == "P")
        if header := _COMPOSE.match(text):
            return [Line(text[header.end() :])]
        return None

    def _open_json(self, text: str) -> list[Line] | None:
        if not ('"log"' in text or '"MESSAGE"' in text or '"{\\"' in text):
            return None
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError):
            return None
        if "MESSAGE" in fields and fields.keys() & {"__REALTIME_TIMESTAMP", "__CURSOR", "PRIORITY"}:
            return [from_journal(fields, self._zone)]
        inside = fields.get("log")
        if fields.keys() == _DOCKER_FIELDS:
            timestamp = str(fields["time"])
        else:
            record = structured.Fields(fields)
            message, timestamp, level = record.message(), record.timestamp(), record.level()
            if message.startswith('{"') and not (inside or level):
                return [Line(message, timestamp)]
            if level or record.first("msg", "message"):
                return None
        if not isinstance(inside, str):
            return None
        is_cut = not inside.endswith("\n") and len(inside.encode(errors="replace")) >= _DOCKER_PIECE
        stream = "stderr" if fields.get("stream") == "stderr" else "stdout"
        return self._join(inside.removesuffix("\n"), timestamp, stream, is_cut=is_cut)

    def _join(self, text: str, timestamp: str, stream: str, *, is_cut: bool) -> list[Line]:
        text = (self.unfinished.pop(stream, "") + text)[:_LONGEST_JOINED]
        if is_cut:
            self.unfinished[stream] = text
            return []
        return [Line(each, timestamp) for each in text.split("\n")]


def from_journal(fields: dict[str, Any], zone: tzinfo) -> Line:
    """An entry as syslog would write it, so that one error in both is told once."""
    message, priority, program, command, host, transport, container = (
        journal_text(fields.get(name)) for name in JOURNAL_FIELDS
    )
    micros = journal_text(fields.get("__REALTIME_TIMESTAMP"))
    seconds = int(micros) // 10**6 if re.fullmatch(r"[0-9]{1,17}", micros) else None
    time = "" if seconds is None else datetime.fromtimestamp(seconds, zone).isoformat()
    # All that a service prints is filed as "info", and all of a container's stderr as "error".
    is_default = container or "CONTAINER_ID" in fields or (priority, transport) == ("6", "stdout")
    level = BY_PRIORITY[int(priority)] if priority in set("01234567") and not is_default else None
    text = structured.one_line(message) if "\n" in message.rstrip() else message
    return Line(_as_syslog(time, host, container or program or command, text), priority=level)


def journal_text(value: Any) -> str:
    """A field that is not plain text comes as its bytes, and one that is repeated as a list.

    >>> journal_text([104, 105]), journal_text(["first", "second"]), journal_text(None)
    ('hi', 'first', '')
    """
    if not isinstance(value, list):
        return "" if value is None else str(value)
    if all(isinstance(each, int) and 0 <= each < 256 for each in value):
        return "\n".join(decode_lines(bytes(value), NARROW))
    return str(value[0])


def _from_syslog(header: re.Match[str], rest: str) -> Line:
    if header["time"]:
        rest = _as_syslog(header["time"].strip("-"), header["host"], header["program"], rest)
    return Line(rest, priority=BY_PRIORITY[int(header["priority"]) % 8])


def _as_syslog(time: str, host: str, program: str, message: str) -> str:
    host, program = (re.sub(r"[\s:\[\]]", "", name) or "-" for name in (host, program))
    return f"{time} {host} {program}: {message}" if time else message
