"""Where a piece of text came from: a kind, then optionally a colon and a place."""

from pathlib import PurePath

USER = "user"
HOST = "host"
ORRIN = "orrin"


def of_file(path: str) -> str:
    return f"file:{path}"


def of_log(path: str) -> str:
    return f"log:{path}"


def kind(origin: str) -> str:
    return origin.partition(":")[0]


def label(origin: str) -> str:
    """
    >>> label("file:/notes/lease.md"), label(USER)
    ('lease.md', 'user')
    """
    return PurePath(origin.partition(":")[2]).name or origin


def is_evidence(origin: str) -> bool:
    """Orrin's own output never supports an answer, an explanation or a reward."""
    return kind(origin) != ORRIN
