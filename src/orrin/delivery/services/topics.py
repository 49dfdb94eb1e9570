"""Whether the name of an ntfy topic could be guessed. On an open server it is the password."""

import re
import secrets
from math import log2

ENOUGH_BITS = 44

_ROWS = ("abcdefghijklmnopqrstuvwxyz", "01234567890", "qwertyuiopasdfghjklzxcvbnm")
_IN_A_ROW = {run[at : at + 4] for each in _ROWS for run in (each, each[::-1]) for at in range(23)}
_REPEATED = re.compile(r"(.{3,}?)\1+|(.{1,2})\2{2,}")
_DATE = re.compile(r"(?:19|20)\d\d(?:[01]\d[0-3]\d)?")
_HEX = re.compile(r"(?i)(?=.*\d)[\da-f]{4,}")
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_LABEL = re.compile(r"(?:[A-Za-z]?[a-z]{0,5}|[A-Z]{2,6})\d{0,2}|[a-z]\d{1,2}[a-z]")
"""Such as db01 or k8s."""
_RARE = frozenset("jqxzkvw")


def make_topic() -> str:
    """Of 128 bits, in characters that are easy to type on a phone."""
    return f"orrin-{secrets.token_hex(16)}"


def is_guessable(topic: str) -> bool:
    """Words, dates, keys in a row and repeats count for nothing, and the rest as if random.

    >>> is_guessable("my-very-secret-server-alerts-2027"), is_guessable("alerts-9f3c1e77b04ad2c6")
    (True, False)
    """
    topic = _REPEATED.sub(lambda found: found[1] or found[2], topic)
    in_rows = {
        at + step
        for at in range(len(topic) - 3)
        if topic[at : at + 4].lower() in _IN_A_ROW
        for step in range(4)
    }
    topic = "".join(each for at, each in enumerate(topic) if at not in in_rows)
    rest = "".join(map(_random_part, dict.fromkeys(re.split(r"[-_]", topic))))
    return len(rest) * log2(_alphabet_size(rest)) < ENOUGH_BITS


def _random_part(piece: str) -> str:
    if _LABEL.fullmatch(piece):
        return ""
    if _HEX.fullmatch(piece) and not piece.isdigit():
        return piece
    runs = _RUN.findall(piece)
    rest = [run for run in runs if not (_is_wordlike(run) or _DATE.fullmatch(run))]
    is_jumbled = len(rest) > 3  # so any word in it is there by chance
    return piece if is_jumbled else "".join(rest)


def _is_wordlike(run: str) -> bool:
    """Random letters are short of vowels, and rich in those that languages use little."""
    letters, shortest = run.lower(), 2 if run.istitle() else 4 if run.islower() else 6
    vowels, rare = (sum(each in kind for each in letters) for kind in ("aeiouy", _RARE))
    is_sayable = vowels >= len(letters) / 5 and not re.search(r"[^aeiouy]{6}", letters)
    return (
        len(letters) >= shortest
        and is_sayable
        and rare <= len(letters) // (4 if len(letters) < 20 else 8)
    )


def _alphabet_size(text: str) -> int:
    if text.isdigit():
        return 10
    if _HEX.fullmatch(text):
        return 16
    sizes = {r"[a-z]": 26, r"[A-Z]": 26, r"\d": 10}
    return sum(size for kind, size in sizes.items() if re.search(kind, text)) or 1
