"""Which feed plays a file."""

from pathlib import Path

from orrin.errors import InputError
from orrin.runtime.replay.stage import Feed


def feed_for(path: Path) -> Feed:
    raise InputError(f"cannot replay {path}: it is neither a table nor a log")
