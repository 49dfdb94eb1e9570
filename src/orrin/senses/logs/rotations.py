"""The files beside a log that may be earlier editions of it."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import BinaryIO, cast

from orrin.base.text.paths import open_regular

MOST_EDITIONS = 30
UNREADABLE = (OSError, EOFError, zlib.error)

_ARCHIVED = re.compile(r"[._-]\d[\d._-]*(?:\.gz)?")
_EDITION = re.compile(r"[._-]?\d{4}(?:[._:T-]?\d+)*Z?|\.\d+\b|[._-](?:old|bak)\b")


@lru_cache(maxsize=1000)
def family_of(path: str) -> str:
    """Dated and numbered editions of one log share what was learned.

    >>> family_of("/logs/app-2027-03-01.log"), family_of("/logs/app.old.log")
    ('/logs/app.log', '/logs/app.log')
    >>> family_of("/logs/web2.log")
    '/logs/web2.log'
    """
    folder, name = os.path.split(path)
    return os.path.join(folder, _EDITION.sub("", name))


@dataclass(frozen=True, slots=True, order=True)
class Edition:
    modified: int
    path: str
    inode: int
    is_archive: bool
    """It is named as the log with a number or date after it, and so is not watched itself."""

    @property
    def is_compressed(self) -> bool:
        return self.path.endswith(".gz")

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with open_regular(self.path) as file:
            yield cast("BinaryIO", gzip.GzipFile(fileobj=file)) if self.is_compressed else file


def editions_of(path: str) -> list[Edition]:
    """The latest, oldest first."""
    folder, name = os.path.split(path)
    stem, editions = os.path.splitext(name)[0], []
    for sibling in os.listdir(folder):
        if sibling != name and sibling.startswith(stem):
            with suppress(OSError):
                status = os.lstat(full := os.path.join(folder, sibling))
                is_archive = bool(_ARCHIVED.fullmatch(sibling.removeprefix(name)))
                editions.append(Edition(status.st_mtime_ns, full, status.st_ino, is_archive))
    return sorted(editions)[-MOST_EDITIONS:]
