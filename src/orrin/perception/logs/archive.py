"""Reads a whole past log, compressed or not, in bounded memory."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from orrin.errors import InputError
from orrin.perception.logs.tail import CHUNK
from orrin.text.decoding import stream_encoding
from orrin.text.lines import is_text
from orrin.text.reading import open_regular

_COMPRESSED: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_HEAD = 4096


def lines(path: Path) -> Iterator[tuple[str, float]]:
    """Each line, cut as a live one is, with the share of the file that has been read."""
    try:
        yield from _lines(path)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {reason}") from None


def _lines(path: Path) -> Iterator[tuple[str, float]]:
    with open_regular(os.path.realpath(path)) as file:
        size, magic = os.fstat(file.fileno()).st_size, file.read(6)
        file.seek(0)
        unpack = next((o for mark, o in _COMPRESSED.items() if magic.startswith(mark)), None)
        data = unpack(file) if unpack else file
        head = data.read(_HEAD)
        data.seek(0)
        encoding = stream_encoding(head)
        sample = head.decode(encoding, errors="replace").replace("\0", "")
        if not is_text(sample):
            raise InputError(f"cannot read {path}: it is not text")
        newline = "\n" if "\n" in sample else None  # a lone CR is a progress bar, or an old Mac
        text = io.TextIOWrapper(data, encoding, errors="replace", newline=newline)
        share = 0.0
        for number, line in enumerate(iter(lambda: text.readline(CHUNK), "")):
            rest = line
            while len(rest) == CHUNK and not rest.endswith("\n"):
                rest = text.readline(CHUNK)
            if not number % 256:
                share = file.tell() / max(size, 1)
            yield line.removesuffix("\n"), share
