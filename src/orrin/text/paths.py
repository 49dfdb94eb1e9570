"""A path as someone typed it."""

import os
from pathlib import Path

from orrin.errors import InputError


def expanded(typed: str | os.PathLike[str]) -> Path:
    """With `~` spelt out. `Path.expanduser` crashes on `~notes`, a common slip for `~/notes`."""
    path = os.path.expanduser(typed)
    if path.startswith("~") and not os.path.lexists(path):
        raise InputError(f"{path} is in no user's home; did you mean ~/{path[1:]}?")
    return Path(path)
