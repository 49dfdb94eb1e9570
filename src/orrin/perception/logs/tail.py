"""Reads what was added to a log, through rotation, truncation and half-written lines.

A position is recognised by the bytes before it, not by the file's name or inode. That one test
covers renaming, copy-and-truncate, and truncation followed by regrowth.
"""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import BinaryIO

from orrin.clock import DAY
from orrin.perception.logs import rotations
from orrin.text.decoding import stream_encoding
from orrin.text.reading import open_regular

CHUNK = 256 << 10
"""The most read at once, and so the longest line: the rest of a longer one is passed over."""

HISTORY = 16 << 20
"""How much of what a log already holds is learned as normal."""

_LANDMARK = 1024
_LONG_BEFORE = 2 * DAY


@dataclass(frozen=True, slots=True)
class Position:
    offset: int = 0
    landmark: str = ""
    """A hash of the last bytes known: those before the offset, or before the end of history."""
    inode: int = 0
    encoding: str = ""
    history_ends: int = 0
    """Lines that end by this offset were there before the watch began."""
    mid_line: bool = False


@dataclass(frozen=True, slots=True)
class Cursor:
    current: Position = Position()
    rotated: Position | None = None
    """The place in the file before the last rotation, which its writer may not have let go of."""


@dataclass(frozen=True, slots=True)
class Batch:
    lines: list[str]
    is_history: bool
    cursor: Cursor


def start_after(path: str, size: int) -> Cursor:
    """The cursor for a log whose first `size` bytes are history."""
    offset = max(0, size - HISTORY) & ~1  # even, in case it is UTF-16
    position = Position(offset=offset, history_ends=size, mid_line=offset > 0)
    with suppress(OSError), open_regular(path) as file:
        inode = os.fstat(file.fileno()).st_ino
        position = replace(position, inode=inode, landmark=_landmark(file, size))
    return Cursor(position)


def read(path: str, cursor: Cursor) -> Batch:
    """The next lines. The log is caught up when the cursor comes back unchanged."""
    if cursor.rotated:
        lines, rotated = _read_rotated(path, cursor.rotated)
        if rotated != cursor.rotated:
            return Batch(
                lines, bool(lines) and _in_history(rotated), replace(cursor, rotated=rotated)
            )
    with suppress(FileNotFoundError), open_regular(path) as file:
        if _continues(file, cursor.current):
            lines, current = _read_lines(file, cursor.current)
            return Batch(lines, _in_history(current), replace(cursor, current=current))
    if cursor.current == Position():
        return Batch([], False, cursor)
    return Batch([], False, Cursor(rotated=cursor.current))


def has_read(path: str, cursor: Cursor) -> bool:
    """Whether a file holds what was read under another log's cursor."""
    places = (each for each in (cursor.current, cursor.rotated) if each and each.landmark)
    with suppress(OSError), open_regular(path) as file:
        return any(_continues(file, position) for position in places)
    return False


def was_moved_in(path: str) -> bool:
    """Whether a file was last written long before it came to be where it is."""
    with suppress(OSError):
        status = os.lstat(path)
        return status.st_ctime - status.st_mtime > _LONG_BEFORE
    return False


def _in_history(position: Position | None) -> bool:
    return position is not None and position.offset <= position.history_ends


def _landmark(file: BinaryIO, offset: int) -> str:
    start = max(0, offset - _LANDMARK)
    file.seek(start)
    return hashlib.blake2b(file.read(offset - start), digest_size=8).hexdigest() if offset else ""


def _continues(file: BinaryIO, position: Position) -> bool:
    if position.landmark:
        return _landmark(file, max(position.offset, position.history_ends)) == position.landmark
    status = os.fstat(file.fileno())
    return position.inode in (0, status.st_ino) and status.st_size >= position.history_ends


def _read_rotated(path: str, position: Position) -> tuple[list[str], Position | None]:
    """When one rotated file is finished, the place moves on to any that was rotated after it."""
    editions = rotations.editions_of(path) if position.landmark or position.inode else []
    for index, edition in reversed(list(enumerate(editions))):
        with suppress(*rotations.UNREADABLE), edition.open() as file:
            if not _continues(file, position):
                continue
            # Each read of a compressed file starts over, so it is read in one go.
            lines, moved = _read_lines(file, position, HISTORY if edition.is_compressed else CHUNK)
            if moved != position:
                return lines, moved
            if later := [each for each in editions[index + 1 :] if each.is_archive]:
                return [], Position(inode=later[0].inode)
            return [], None if edition.is_compressed else position
    return [], None


def _read_lines(
    file: BinaryIO, position: Position, most: int = CHUNK
) -> tuple[list[str], Position]:
    position = replace(position, inode=os.fstat(file.fileno()).st_ino)
    encoding = position.encoding or _encoding(file)
    newline = "\n".encode(encoding)
    file.seek(position.offset)
    data = file.read(most)
    end = _last_line_end(data[: max(0, position.history_ends - position.offset)], newline)
    end = end or _last_line_end(data, newline)
    overlong = not end and len(data) == most
    if not (end or overlong):
        return [], position
    text = data[: end or most].decode(encoding, errors="replace").removeprefix("\ufeff")
    lines = text.removesuffix("\n").split("\n")[position.mid_line :]
    offset = position.offset + (end or most)
    return lines, replace(
        position,
        offset=offset,
        landmark=_landmark(file, max(offset, position.history_ends)),
        encoding=encoding,
        mid_line=overlong,
    )


def _encoding(file: BinaryIO) -> str:
    """A codec that can start anywhere in the file, and so expects no byte-order mark."""
    file.seek(0)
    head = file.read(4096)
    name = stream_encoding(head).lower().removesuffix("-sig")
    if name == "utf-16":
        return "utf-16-be" if head.startswith(b"\xfe\xff") else "utf-16-le"
    return name


def _last_line_end(data: bytes, newline: bytes) -> int:
    index = data.rfind(newline)
    while index > 0 and index % len(newline):
        index = data.rfind(newline, 0, index + 1)
    return index + len(newline) if index >= 0 else 0
