"""Where a piece of text came from: a kind, then optionally a colon and a place."""

from pathlib import PurePath

USER = "user"
HOST = "host"
ORRIN = "orrin"

_FEED = "feed/"


def of_file(path: str) -> str:
    return f"file:{path}"


def of_log(path: str) -> str:
    return f"log:{path}"


def feed_path(source: str) -> str:
    """A feed is a log that has no file. Its path is relative, so no watched file can have it."""
    return _FEED + source


def is_feed(path: str) -> bool:
    return path.startswith(_FEED)


def of_feed(source: str) -> str:
    return of_log(feed_path(source))


def of_check(name: str) -> str:
    return f"check:{name}"


def of_plugin(name: str) -> str:
    return f"plugin:{name}"


def of_client(name: str) -> str:
    """The name is the client's own choice, so it is never shown bare: it might be "you"."""
    return f"client:{name} over MCP"


def is_client(origin: str) -> bool:
    return kind(origin) == "client"


def of_channel(name: str) -> str:
    return f"channel:{name}"


def is_channel(origin: str) -> bool:
    return kind(origin) == "channel"


def kind(origin: str) -> str:
    return origin.partition(":")[0]


def place(origin: str) -> str:
    """The path or name after the kind; empty if there is none."""
    return origin.partition(":")[2]


def label(origin: str) -> str:
    """
    >>> label("file:/notes/lease.md"), label(USER)
    ('lease.md', 'user')
    """
    return place(origin) if kind(origin) == "check" else PurePath(place(origin)).name or origin


def is_evidence(origin: str) -> bool:
    """Orrin's own output never supports an answer, an explanation or a reward."""
    return kind(origin) != ORRIN


MARK = "Written by the LLM"
"""Whatever a model wrote is shown under these words."""
