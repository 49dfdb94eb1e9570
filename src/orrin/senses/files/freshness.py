"""Which file last landed in a place, and whether it can be the backup that was expected."""

import bz2
import glob
import gzip
import lzma
import os
import re
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from statistics import median
from typing import IO, Any, NamedTuple

from orrin.base.errors import InputError
from orrin.senses.files import rules
from orrin.senses.logs.levels import Level, suggested_by

MOST_FILES = 100_000
FAR_SMALLER = 5

_ARCHIVE = re.compile(r"(?i)\.(?:gz|tgz|bz2|xz|zst|zip|7z|tar|sql|dump|bak|gpg|age|rdb|db|img)$")
_BY_PRODUCT = re.compile(
    r"(?i)(?:.*[._-])?(?:err|errors?|fail(?:ed|ure)?|stderr)(?:[._-].*)?"
    r"|.*\.(?:lock|pid|partial|sha\d+|md5)|lock"
)
_EDITION = re.compile(r"(?i)\d+|mon|tue|wed|thu|fri|sat|sun")
_OPENERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys((".gz", ".tgz"), gzip.open),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".tar": partial(open, mode="rb"),
    ".sql": partial(open, mode="rb"),
}
_EMPTY_ZSTD = 30
_SHORT, _MOST_UNPACKED = 1000, 128 << 20
_EMPTY = "is an empty archive"
_USUAL_FROM = 7


class File(NamedTuple):
    modified: float
    path: str
    size: int
    changed: int
    """The inode's time, in nanoseconds. A copy that preserves dates still sets it."""


def files_at(target: str) -> list[File]:
    """Of a file, a folder with all that is under it, or a glob. Oldest first.

    Error reports, locks and unfinished downloads count only if they are what was named.
    Raises OSError if the place cannot be listed.
    """
    is_glob = glob.has_magic(target) and not os.path.lexists(target)
    tops = glob.iglob(target, recursive=True) if is_glob else [target]
    names_them = bool(_BY_PRODUCT.fullmatch(os.path.basename(target)))
    found = []
    for number, path in enumerate(path for top in tops for path in _paths_in(top)):
        if number >= MOST_FILES:
            raise InputError(f"{target} holds over {MOST_FILES:,} files; name a smaller folder")
        name = os.path.basename(path)
        is_aside = rules.is_scratch(name) or (_BY_PRODUCT.fullmatch(name) and not names_them)
        with suppress(OSError):
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode) and (path == target or not is_aside):
                found.append(File(status.st_mtime, path, status.st_size, status.st_ctime_ns))
    return sorted(found)


def without_strays(files: Sequence[File]) -> list[File]:
    """Where archives make up the bulk, a log or a far smaller file is not one of them."""
    archives = [each.size for each in files if _ARCHIVE.search(each.path)]
    others = [each for each in files if not each.path.endswith(".log")]
    if 2 * sum(archives) <= sum(each.size for each in others):
        return list(files)
    least = median(archives[-_USUAL_FROM:]) / FAR_SMALLER
    return [each for each in others if each.size >= least or _ARCHIVE.search(each.path)]


def flaw_of(file: File, files: Sequence[File], sizes_before: Sequence[int] = ()) -> str:
    """What makes it no backup, in words that follow its name; or nothing.

    Its size is held against its earlier editions, if those are steady. A file that is written
    over has none, and `sizes_before` stands for them.
    """
    if not file.size:
        return "is empty"
    if flaw := _flaw_within(file):
        return flaw
    editions = defaultdict(list)
    for each in files:
        if each.modified <= file.modified and each.path != file.path and each.size:
            editions[_EDITION.sub("", each.path)].append(each.size)
    sizes = (editions[_EDITION.sub("", file.path)] or list(sizes_before))[-_USUAL_FROM:]
    usual = median(sizes) if sizes else 0
    steady = sum(usual / 2 <= size <= usual * 2 for size in sizes)
    is_known = 2 * steady > len(sizes) and (steady >= 3 or _ARCHIVE.search(file.path))
    if is_known and file.size * FAR_SMALLER < usual:
        return f"has only {file.size:,} bytes, where about {usual:,.0f} is usual"
    return ""


def _paths_in(top: str) -> Iterator[str]:
    if not os.path.isdir(top):
        os.stat(top)
        yield top
        return
    os.scandir(top).close()
    for parent, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name not in (".git", "lost+found")]
        yield from (os.path.join(parent, name) for name in names)


def _flaw_within(file: File) -> str:
    suffix = os.path.splitext(file.path)[1].lower()
    try:
        if suffix == ".zip" and file.size < _MOST_UNPACKED:
            with zipfile.ZipFile(file.path) as archive:
                return "" if any(each.file_size for each in archive.infolist()) else _EMPTY
        if opener := _OPENERS.get(suffix):
            with opener(file.path) as stream:
                return _flaw_in_stream(stream, is_read_through=file.size < _MOST_UNPACKED)
    except EOFError:
        return "is cut short"
    except (gzip.BadGzipFile, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        return "is damaged"
    except OSError:  # a backup is often for root alone to read
        return ""
    return _EMPTY if suffix == ".zst" and file.size <= _EMPTY_ZSTD else ""


def _flaw_in_stream(stream: IO[bytes], *, is_read_through: bool) -> str:
    """A tar of nothing is all zeros."""
    start = stream.read(1 << 20)
    if len(start) < 1 << 20 and not start.strip(b"\0"):
        return _EMPTY
    if len(start) < _SHORT and suggested_by(start.decode(errors="replace")) is not Level.INFO:
        return "holds only an error message"
    for _ in range(is_read_through * (_MOST_UNPACKED >> 20)):
        if not stream.read(1 << 20):
            break
    return ""
