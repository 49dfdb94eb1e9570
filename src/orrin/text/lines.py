"""Bytes that come in pieces, into lines."""

import codecs
from io import IncrementalNewlineDecoder

from orrin.errors import InputError
from orrin.text.decoding import stream_encoding

LONGEST = 32_000
"""Characters of a line that are kept."""

_HEAD = 4096


class LineSplitter:
    r"""It holds no more than one line, however long the stream goes without an end of line.

    >>> splitter = LineSplitter()
    >>> splitter.split(b"one\r\ntw"), splitter.split(b"o\nthree", is_last=True)
    (['one'], ['two', 'three'])
    """

    def __init__(self) -> None:
        self._decoder: IncrementalNewlineDecoder | None = None
        self._open = ""

    def split(self, data: bytes, *, is_last: bool = False) -> list[str]:
        if self._decoder is None:
            self._decoder = _decoder_for(data[:_HEAD])
        *lines, rest = (self._open + self._decoder.decode(data, is_last)).split("\n")
        if is_last and rest:
            lines.append(rest)
        self._open = "" if is_last else rest[:LONGEST]
        return [line[:LONGEST] for line in lines]


def _decoder_for(head: bytes) -> IncrementalNewlineDecoder:
    encoding = stream_encoding(head)
    if not is_text(head.decode(encoding, errors="replace")):
        raise InputError("that is not text")
    return IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)


def is_text(sample: str) -> bool:
    sample = sample.replace("\0", "")
    return sum(c == "\ufffd" or c < "\t" for c in sample) <= len(sample) / 4 + 20
