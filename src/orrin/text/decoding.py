"""Bytes into text."""

import re
from functools import lru_cache

from orrin.errors import InputError

_WORD = re.compile(rb"[^\0- ]+")
_LONGEST_SAMPLE = 64 << 10


def decode(data: bytes) -> str:
    """Decode a file or a line, whatever editor or system wrote it.

    >>> decode("09:00:00 ERROR нет места".encode("cp1251"))
    '09:00:00 ERROR нет места'
    """
    return data.decode(encoding_of(data), errors="replace")


def encoding_of(data: bytes) -> str:
    """ASCII would drown the few words that show an 8-bit encoding, so only those are judged."""
    if b"\0" not in data:
        words = () if data.isascii() else _WORD.findall(data)
        data = b"".join(word + b" " for word in words if not word.isascii())
    if not (encoding := _detect(data[:_LONGEST_SAMPLE]) if data else "utf-8"):
        raise InputError("it is not text")
    return encoding


@lru_cache(maxsize=128)
def _detect(sample: bytes) -> str | None:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(sample, encoding_era=era, prefer_superset=True)["encoding"]
