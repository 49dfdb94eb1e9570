"""Paths as people type them, and files that may be swapped while they are opened."""

import os
import stat
from pathlib import Path
from typing import BinaryIO

from orrin.base.errors import InputError


def expanded(typed: str | os.PathLike[str]) -> Path:
    """With `~` spelt out. `Path.expanduser` crashes on `~notes`, a common slip for `~/notes`."""
    path = os.path.expanduser(typed)
    if path.startswith("~") and not os.path.lexists(path):
        raise InputError(f"{path} is in no user's home; did you mean ~/{path[1:]}?")
    return Path(path)


_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


def open_regular(path: str) -> BinaryIO:
    """Neither follows a link nor waits on a pipe."""
    file = open(path, "rb", opener=lambda name, flags: os.open(name, flags | _CAREFULLY))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError("it is not a regular file")
    return file
