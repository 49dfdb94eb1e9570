"""Reads a whole past log, compressed or not, in bounded memory."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from orrin.base.errors import InputError
from orrin.base.text.lines import HEAD, LineSplitter
from orrin.base.text.paths import open_regular
from orrin.senses.logs.tail import CHUNK

_COMPRESSED: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_PIECE = 32 << 10


def lines(path: Path) -> Iterator[tuple[str, float]]:
    """Each line, cut as a live one is, with the share of the file that has been read."""
    try:
        yield from _lines(path)
    except InputError:
        raise InputError(f"cannot read {path}: it is not text") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {reason}") from None


def _lines(path: Path) -> Iterator[tuple[str, float]]:
    with open_regular(os.path.realpath(path)) as file:
        size, magic = os.fstat(file.fileno()).st_size, file.read(6)
        file.seek(0)
        unpack = next((o for mark, o in _COMPRESSED.items() if magic.startswith(mark)), None)
        data = unpack(file) if unpack else file
        piece = data.read(HEAD)
        # Among LFs a lone CR is a progress bar. Without them, it is an old Mac's end of line.
        splitter = LineSplitter(CHUNK, splits_at_cr=b"\n" not in piece)
        while True:
            share = file.tell() / max(size, 1)
            yield from ((line, share) for line in splitter.split(piece, is_last=not piece))
            if not piece:
                return
            piece = data.read(_PIECE)
