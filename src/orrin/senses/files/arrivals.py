"""Tells whether a file has landed in a folder, without watching the folder or reading it."""

import os
from contextlib import suppress
from typing import NamedTuple

from orrin.base.errors import InputError
from orrin.senses.files import rules


class Newest(NamedTuple):
    """Later states of a folder compare greater exactly when a file has landed.

    The time is the inode's, which a copy that preserves dates still sets.
    """

    time: int = 0
    files: int = 0
    """How many share that time, since the system's clock is coarse."""


def newest_in(folder: str, most_entries: int | None = None) -> Newest:
    """Empty files and unfinished downloads do not count. Raises OSError if it cannot be listed."""
    os.scandir(folder).close()
    newest, entries = Newest(), 0
    for parent, _, names in os.walk(folder):
        entries += 1 + len(names)
        if most_entries and entries > most_entries:
            raise InputError(f"{folder} holds over {most_entries:,} files; name a smaller folder")
        for name in names:
            with suppress(OSError):
                status = os.lstat(os.path.join(parent, name))
                if (
                    status.st_size
                    and status.st_ctime_ns >= newest.time
                    and not rules.is_scratch(name)
                ):
                    same = newest.files if status.st_ctime_ns == newest.time else 0
                    newest = Newest(status.st_ctime_ns, same + 1)
    return newest
