"""Tells a log from a document by its first lines, where the name leaves that open."""

import os
import re
from contextlib import suppress

from orrin.base.text.paths import open_regular
from orrin.senses.files.rules import Role, role_of

_HEAD = 16 << 10
_EITHER = (".txt", ".jsonl", ".ndjson", ".json")
_SIGN_OF_A_RECORD = (
    rb"""(?i:"[\w.@]{0,20}(?:level|severity|levelname|msg)"\ ?:)|"(?:log|MESSAGE|@mt?)"\ ?:"""
)
_LOGGED = re.compile(
    rb"""(?x) ^.{0,200}?(?:\d:\d\d:\d\d | \b(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b
    | \blevel=) | """
    + _SIGN_OF_A_RECORD
)
_RECORD = re.compile(
    rb"(?x)\{.*(?:" + _SIGN_OF_A_RECORD + rb"""|"[\w.]{0,20}[sS]tatus"\ ?:\ ?"?\d{3})"""
)


def role_by_content(path: str, *, is_named: bool) -> Role:
    """A file that the user named outright may be a log whatever it is called."""
    by_name, suffix = role_of(path), os.path.splitext(path)[1].lower()
    may_be_log = by_name is Role.DOCUMENT and (not suffix or (is_named and suffix != ".md"))
    if suffix in _EITHER or may_be_log:
        with suppress(OSError), open_regular(path) as file:
            lines = file.read(_HEAD).replace(b"\0", b"").splitlines(keepends=True)
            if heads := [line for line in lines if line[:1].strip()]:
                is_logged = _is_record if suffix == ".json" and not is_named else _LOGGED.search
                logged = sum(map(bool, map(is_logged, heads)))
                return Role.LOG if logged >= 0.6 * len(heads) else Role.DOCUMENT
    return by_name


def _is_record(line: bytes) -> bool:
    """Most JSON files are data, which holds times too, and has no line ends if it is packed."""
    return line.endswith(b"\n") and bool(_RECORD.match(line))
