"""One raw line into a record: its timestamp, its level and its words."""

import re
import unicodedata
from typing import NamedTuple

from orrin.base.text.secrets import mask_secrets
from orrin.senses.logs import headers, levels, structured, timestamps
from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.levels import Level
from orrin.senses.logs.variants import things_in
from orrin.senses.logs.wording import words_of

LONGEST = 2000
"""Characters of a line that are looked at."""

_MOST_REMEMBERED = 5000
_MOST_UNSTAMPED = 1000
_NOISE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff\ufffd]")
_CHANGE = re.compile(
    r"(?i)\b(?:deploy|reload|restart|upgrad|migrat|install|roll(?:ed|ing)\b|changed)"
)
_SENTENCE = re.compile(r"\W?(?:[A-Za-z]+\W+){3}")
_COLLECTOR = re.compile(r"\]?\s*(?:\S+[:|] *)?")
_NUMBERS = re.compile(r"[0-9a-f](?:[0-9a-f]{7}[0-9a-f-]*+|(?<=[1-9])[0-9a-f]*+|(?<=0)[0-9a-fx]++)")
"""Ids and numbers, but not a lone 0. A pattern that opens with one class is searched far faster."""


class Wording(NamedTuple):
    level: Level
    source: tuple[str, ...]
    words: tuple[str, ...]
    things: tuple[str, ...] = ()
    """What an error names, and its words leave blank."""


class Record(NamedTuple):
    text: str
    """Not yet masked."""
    own_timestamp: timestamps.Timestamp | None
    body: str
    """What the program wrote, without what syslog put before it."""
    wording: Wording
    program: str = ""
    """The one that syslog names."""
    received: timestamps.Timestamp | None = None
    """The time on its envelope, which is surer of its year and zone than most lines are."""
    seconds: float | None = None
    """How long its work took, if a field of its own says."""

    @property
    def timestamp(self) -> timestamps.Timestamp | None:
        return self.received or self.own_timestamp


def clean(line: str) -> str:
    """Without colour codes and stray bytes. JSON is left whole, so that it can be parsed."""
    if len(line) > LONGEST and not ('{"' in line[:LONGEST] or line.startswith("{")):
        line = line[:LONGEST]
    if not (line.isascii() and line.isprintable()):
        line = without_noise(line).replace("\xa0", " ").replace("\u202f", " ")
    return line.rstrip()


def without_noise(line: str) -> str:
    """And with each accent joined to its letter, which macOS does not do in file names."""
    if line.isascii() and line.isprintable():
        return line
    return unicodedata.normalize("NFC", _NOISE.sub("", line))


def as_read(line: str) -> str:
    """The text of its record, without the work of wording it."""
    line = clean(line)
    plain = structured.plain(line) if line.startswith("{") else None
    return clean(plain.text[:LONGEST]) if plain else line


def begins_a_line(text: str) -> bool:
    """Whether it starts with a timestamp, a level or a JSON record."""
    starts = (timestamps.find(text), levels.STATED.search(text, 0, 20))
    return text.startswith('{"') or any(found and found.start() < 2 for found in starts)


def announces_a_change(line: str) -> bool:
    """Whether it is a routine line that tells of a deployment, a new setting or the like."""
    return bool(_CHANGE.search(line)) and Parser().parse(line).wording.level is Level.INFO


class Parser:
    """Lines that differ only in their numbers are worded once.

    >>> Parser().parse("Mar  1 09:00:00 box cron[12]: job 7 failed").wording[1:3]
    (('cron:',), ('job', '_', 'failed'))
    """

    def __init__(self) -> None:
        self._wordings: dict[int, Wording] = {}
        self._unstamped: dict[str, Record] = {}
        """The lines of a stack trace come again and again, letter for letter."""

    def read(self, line: Line) -> Record:
        """With what its envelope says of it."""
        record = self.parse(line.text)
        if line.priority:
            level = levels.given_priority(record.wording.level, line.priority, record.body)
            record = record._replace(wording=record.wording._replace(level=level))
        return (
            record._replace(received=timestamps.find(line.timestamp)) if line.timestamp else record
        )

    def parse(self, line: str) -> Record:
        if record := self._unstamped.get(line):
            return record
        if line.startswith("{") and (record := self._parse_json(line)):
            return record
        whole, line = line, line[:LONGEST]
        first = timestamps.find(line)
        if first is None:
            return self._parse_unstamped(line)
        last = timestamps.find_repeat(line, first)
        before, after, day = line[: first.start()], line[last.end() :], last["date"] or "0"
        is_syslog = day[:3].isalpha() or (bool(last["zone"]) and "T" in last[0])
        if before and _SENTENCE.match(before):  # the timestamp ends the message, or is inside it
            before, after = "", f"{before} 0 {after}"
        header = headers.syslog_header(after) if is_syslog else None
        if '{"' in after and (record := self._parse_json_after(whole, first, header)):
            return record
        letter = day[0] if day[0].isalpha() and day[1].isdigit() else ""
        wording = self._wording(before, after, bool(header), letter)
        if header:
            return Record(line, first, after[header.end() :], wording, header[1])
        return Record(line, first, line, wording)

    def _parse_unstamped(self, line: str) -> Record:
        if len(self._unstamped) >= _MOST_UNSTAMPED:
            self._unstamped.clear()
        self._unstamped[line] = Record(line, None, line, self._wording("", line, False, ""))
        return self._unstamped[line]

    def _parse_json(self, line: str) -> Record | None:
        if not (plain := structured.plain(line)):
            return None
        text = clean(plain.text[:LONGEST])
        wording = self._wording("", text, False, "")
        if plain.status:
            wording = wording._replace(words=(*wording.words, f"#{plain.status}"))
        return Record(text, timestamps.find(plain.timestamp), text, wording, seconds=plain.seconds)

    def _parse_json_after(
        self, line: str, timestamp: timestamps.Timestamp, header: re.Match[str] | None
    ) -> Record | None:
        """A record to which a collector has added only a time and names."""
        start = line.index('{"')
        added = line[timestamp.end() + (header.end() if header else 0) : start]
        if not _COLLECTOR.fullmatch(added) or levels.STATED.search(line, 0, start):
            return None
        if not (inner := self._parse_json(line[start:])):
            return None
        program = header[1] if header else ""
        source = (*headers.source_of(program), *inner.wording.source)
        text, wording = line[:start] + inner.text, inner.wording._replace(source=source)
        return Record(
            text, timestamps.find(text), inner.text, wording, program, seconds=inner.seconds
        )

    def _wording(self, before: str, after: str, is_syslog: bool, letter: str) -> Wording:
        if access := headers.access_status(after):
            return Wording(access.level, (), tuple(access.message.split()))
        shape = hash((_NUMBERS.sub("1", before + after), is_syslog, letter))
        if (wording := self._wordings.get(shape)) is None:
            if len(self._wordings) >= _MOST_REMEMBERED:
                self._wordings.clear()
            parts = headers.split(before, mask_secrets(after), is_syslog=is_syslog, letter=letter)
            things = things_in(parts.message) if parts.level.is_trouble else ()
            wording = Wording(parts.level, parts.source, tuple(words_of(parts.message)), things)
            self._wordings[shape] = wording
        return wording
