"""Bytes into text."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from orrin.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


def decode(data: bytes) -> str:
    """Decode a whole file, whatever editor or system saved it."""
    import chardet

    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise InputError("it is not text")
    return data.decode(encoding, errors="replace")


def stream_encoding(head: bytes) -> str:
    """The encoding of a file that is still growing. Its ASCII start may continue in UTF-8."""
    if b"\0" not in head and not head.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
        return "utf-8"  # it can be nothing else, and chardet's models would stay resident: 22 MiB
    import chardet

    found = chardet.detect(head, include_encodings=_UNICODE, no_match_encoding="utf-8")
    return found["encoding"] or "utf-8"
