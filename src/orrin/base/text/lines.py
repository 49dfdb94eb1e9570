"""Bytes that come in pieces, into lines."""

import re
from codecs import BOM_UTF16_BE
from contextlib import suppress

from orrin.base.errors import InputError
from orrin.base.text.decoding import decode, encoding_of

LONGEST = 32_000
"""Characters of a line that are kept."""

HEAD = 4096
"""Bytes by which a stream is judged."""

NARROW = "utf-8"
"""Stands for every encoding in which a line ends with one byte."""

_CONTROL = re.compile("[\x01-\x06\x0e-\x1a\x1c-\x1f]")


def stream_encoding(head: bytes) -> str:
    """A form of UTF-16 that can be read from any line on, or else `NARROW`."""
    with suppress(InputError):  # a crash can leave NULs in a log
        if b"\0" in head and (name := encoding_of(head).lower()).startswith("utf-16"):
            is_big = name.endswith("be") or head.startswith(BOM_UTF16_BE)
            return "utf-16-be" if is_big else "utf-16-le"
    return NARROW


def decode_lines(data: bytes, encoding: str) -> list[str]:
    """Narrow lines are decoded one by one, since a log's writers need not agree on an encoding."""
    if encoding != NARROW:
        return data.decode(encoding, errors="replace").removeprefix("\ufeff").split("\n")
    data = data.replace(b"\0", b"")
    if data.isascii():
        return decode(data).split("\n")
    return [_decode_line(line) for line in data.split(b"\n")]


def _decode_line(line: bytes) -> str:
    with suppress(InputError):
        return decode(line)
    return ""


def last_line_end(data: bytes, newline: bytes) -> int:
    """0 if there is none."""
    index = data.rfind(newline)
    while index > 0 and index % len(newline):
        index = data.rfind(newline, 0, index + 1)
    return index + len(newline) if index >= 0 else 0


class LineSplitter:
    r"""It holds no more than one line, however long the stream goes without an end of line.

    >>> splitter = LineSplitter()
    >>> splitter.split(b"one\r\ntw"), splitter.split(b"o\nthree", is_last=True)
    (['one'], ['two', 'three'])
    """

    def __init__(self, longest: int = LONGEST, *, splits_at_cr: bool = True) -> None:
        self._longest = longest
        self._splits_at_cr = splits_at_cr
        self._encoding = ""
        self._open = b""

    def split(self, data: bytes, *, is_last: bool = False) -> list[str]:
        self._encoding = self._encoding or _text_encoding(data[:HEAD])
        data = self._open + data
        end = len(data) if is_last else self._end_of_lines(data)
        rest = data[end:]
        self._open = rest[: 4 * self._longest + len(rest) % 2]  # UTF-16 must stay in step
        lines = decode_lines(data[:end], self._encoding)
        if self._splits_at_cr:
            lines = re.split(r"\r\n?|\n", "\n".join(lines))
        return [line[: self._longest] for line in (lines if lines[-1] else lines[:-1])]

    def _end_of_lines(self, data: bytes) -> int:
        """A CR at the very end may be half of a CRLF."""
        cr, lf = ("\r".encode(self._encoding), "\n".encode(self._encoding))
        after_cr = last_line_end(data[: -len(lf)], cr) if self._splits_at_cr else 0
        return max(after_cr, last_line_end(data, lf))


def _text_encoding(head: bytes) -> str:
    encoding = stream_encoding(head)
    sample = head.decode(encoding, errors="replace")
    if len(_CONTROL.findall(sample)) > len(sample) / 25 + 8:
        raise InputError("that is not text")
    return encoding
