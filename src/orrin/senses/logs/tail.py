"""Reads what was added to a log, through rotation, truncation and half-written lines.

A position is recognised by the bytes before it, not by the file's name or inode. That one test
covers renaming, copy-and-truncate, and truncation followed by regrowth.
"""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import BinaryIO

from orrin.base.clock import DAY
from orrin.base.text.lines import HEAD, decode_lines, last_line_end, stream_encoding
from orrin.base.text.paths import open_regular
from orrin.senses.logs import rotations

CHUNK = 256 << 10
"""The most read at once, and so the longest line: the rest of a longer one is passed over."""

_MOST_CHUNKS, _ENOUGH_LINES = 4, 5000
"""For one batch. Each batch has a cost of its own, for every kind of line in it."""

HISTORY = 16 << 20
"""How much of what a log already holds is learned as normal."""

_MOST_COUNTED = 1 << 30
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
    lines: int | None = None
    """The ends of line before the offset, once they have been counted."""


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
    unfinished: str = ""
    """A new last line whose end has not been written. The cursor stays before it."""
    first_number: int = 0
    """Of its first line. 0 in a rotated file, or one too large to count through."""


def start_after(path: str, size: int, history: int = HISTORY) -> Cursor:
    """The cursor for a log whose first `size` bytes are history."""
    offset = max(0, size - history) & ~1  # even, in case it is UTF-16
    position = Position(offset=offset, history_ends=size, mid_line=0 < offset < size)
    with suppress(OSError), open_regular(path) as file:
        inode = os.fstat(file.fileno()).st_ino
        position = replace(position, inode=inode, landmark=_landmark(file, size))
    return Cursor(position)


def read(path: str, cursor: Cursor) -> Batch:
    """The next lines. The log is caught up when the cursor comes back unchanged."""
    unfinished = ""
    if cursor.rotated:
        lines, rotated, unfinished = _read_rotated(path, cursor.rotated)
        if rotated != cursor.rotated:
            return Batch(
                lines, bool(lines) and _in_history(rotated), replace(cursor, rotated=rotated)
            )
    with suppress(FileNotFoundError), open_regular(path) as file:
        if _continues(file, cursor.current):
            lines, current, last = _read_chunks(file, cursor.current)
            moved = replace(cursor, current=current)
            first = 0 if current.lines is None else current.lines - len(lines) + 1
            return Batch(lines, _in_history(current), moved, last or unfinished, max(first, 0))
    if cursor.current == Position():
        return Batch([], False, cursor, unfinished)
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


def _read_rotated(path: str, position: Position) -> tuple[list[str], Position | None, str]:
    """When one rotated file is finished, the place moves on to any that was rotated after it."""
    editions = rotations.editions_of(path) if position.landmark or position.inode else []
    for index, edition in reversed(list(enumerate(editions))):
        with suppress(*rotations.UNREADABLE), edition.open() as file:
            if not _continues(file, position):
                continue
            # Each read of a compressed file starts over, so it is read in one go.
            most = HISTORY if edition.is_compressed else CHUNK
            lines, moved, last = _read_lines(file, position, most)
            later = [each for each in editions[index + 1 :] if each.is_archive]
            if last and (later or edition.is_compressed or _has_content(path)):
                lines, moved, last = _read_lines(file, position, most, is_closed=True)
            if moved != position:
                return lines, moved, ""
            if later:
                return [], Position(inode=later[0].inode), ""
            return [], None if edition.is_compressed else position, last
    return [], None, ""


def _has_content(path: str) -> bool:
    with suppress(OSError):
        return os.path.getsize(path) > 0
    return False


def _read_chunks(file: BinaryIO, position: Position) -> tuple[list[str], Position, str]:
    lines, position, last = _read_lines(file, position)
    for _ in range(_MOST_CHUNKS - 1):
        if not 0 < len(lines) < _ENOUGH_LINES or _in_history(position):
            break
        more, further, _ = _read_lines(file, position)
        if not more or further.mid_line:
            break
        lines, position = lines + more, further
    return lines, position, last


def _read_lines(
    file: BinaryIO, position: Position, most: int = CHUNK, *, is_closed: bool = False
) -> tuple[list[str], Position, str]:
    """Whole lines and the place after them, or failing that an unfinished line.

    Once its writer has moved on, a file `is_closed`, and its end is the end of a line.
    """
    position = replace(position, inode=os.fstat(file.fileno()).st_ino)
    file.seek(0)
    encoding = position.encoding or stream_encoding(file.read(HEAD))
    newline = "\n".encode(encoding)
    file.seek(position.offset)
    data = file.read(most)
    end = last_line_end(data[: max(0, position.history_ends - position.offset)], newline)
    end = end or last_line_end(data, newline)
    lines = decode_lines(data[: end - len(newline)] if end else data, encoding)[position.mid_line :]
    if not (end or is_closed or len(data) == most):
        is_new = position.offset + len(data) > position.history_ends
        return [], position, "".join(lines) if is_new else ""
    offset = position.offset + (end or len(data))
    landmark = _landmark(file, max(offset, position.history_ends))
    moved = replace(position, offset=offset, landmark=landmark, encoding=encoding, mid_line=not end)
    before = _lines_before(file, position, newline)
    ends = None if before is None else before + data.count(newline, 0, end)
    return lines, replace(moved, lines=ends), ""


def _lines_before(file: BinaryIO, position: Position, newline: bytes) -> int | None:
    if position.lines is not None or position.offset > _MOST_COUNTED:
        return position.lines
    file.seek(0)
    sizes = (min(CHUNK, position.offset - at) for at in range(0, position.offset, CHUNK))
    return sum(file.read(size).count(newline) for size in sizes)
