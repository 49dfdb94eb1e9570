"""Bytes into text."""

import re
from functools import lru_cache

from orrin.base.errors import InputError

_TELLING = re.compile(
    rb"(?<![^\0- ])(?:[A-Za-z]++ ){0,2}[!-~]*+[^\0-~][^\0- ]*(?: [A-Za-z]++\b){0,2}"
)
"""A word that is not ASCII, with its neighbours."""

_LONGEST_SAMPLE = 64 << 10


def decode(data: bytes) -> str:
    """Decode a file or a line, whatever editor or system wrote it.

    >>> decode("09:00:00 ERROR нет места".encode("cp1251"))
    '09:00:00 ERROR нет места'
    """
    return data.decode(encoding_of(data), errors="replace")


def encoding_of(data: bytes) -> str:
    """ASCII would drown the few words that show an 8-bit encoding, so little else is judged."""
    if b"\0" not in data:
        data = b"" if data.isascii() else b" ".join(_TELLING.findall(data)) + b" "
    if not (encoding := _detect(data[:_LONGEST_SAMPLE]) if data else "utf-8"):
        raise InputError("it is not text")
    return encoding


@lru_cache(maxsize=128)
def _detect(sample: bytes) -> str | None:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(sample, encoding_era=era, prefer_superset=True)["encoding"]
