"""Tells a log from a document by its first lines, where the name leaves that open."""

import os
import re
from contextlib import suppress

from orrin.perception.files.rules import Role, role_of
from orrin.text.reading import open_regular

_HEAD = 4096
_EITHER = (".txt", ".jsonl", ".ndjson")
_LOGGED = re.compile(
    rb"""(?x) \d:\d\d:\d\d | \b(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b
    | "(?:level|severity|levelname|msg)"\ ?: | \blevel="""
)


def role_by_content(path: str, *, is_named: bool) -> Role:
    """A file that the user named outright may be a log whatever it is called."""
    by_name, suffix = role_of(path), os.path.splitext(path)[1].lower()
    may_be_log = by_name is Role.DOCUMENT and (not suffix or (is_named and suffix != ".md"))
    if suffix in _EITHER or may_be_log:
        with suppress(OSError), open_regular(path) as file:
            lines = file.read(_HEAD).replace(b"\0", b"").splitlines()
            if heads := [line[:200] for line in lines if line[:1].strip()]:
                logged = sum(bool(_LOGGED.search(line)) for line in heads)
                return Role.LOG if logged >= 0.6 * len(heads) else Role.DOCUMENT
    return by_name
