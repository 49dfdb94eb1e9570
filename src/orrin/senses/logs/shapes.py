"""Lines with their numbers and ids levelled, so that like lines can be known without parsing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MOST_LETTERS = 8
"""In a row, within an id."""

_DROPPED = b"\xff"
"""No UTF-8 holds this byte."""


def shapes_of(lines: Sequence[str]) -> list[bytes]:
    """Each number or hexadecimal id becomes 1. A lone 0 stays, since "0 failed" is no failure.

    All lines are worked on as one array, which takes a fifth of the time of a regular expression.

    >>> shapes_of(["job af3a-9c01 took 250 ms", "0 failed, code -10"])
    [b'job 1 took 1 ms', b'0 failed, code -1']
    """
    joined = "\n".join(["", *lines, ""])
    if joined.count("\n") > len(lines) + 1:
        return shapes_of([line.replace("\n", "\r") for line in lines])
    text = np.frombuffer(bytearray(joined.encode(errors="replace")), np.uint8)
    is_value, is_hex = _between(text, "0", "9"), _between(text, "a", "f")
    is_word = is_value | _between(text, "a", "z") | _between(text, "A", "Z")
    is_value[1:-1] &= (text[1:-1] != ord("0")) | is_word[:-2] | is_word[2:]
    may_follow = is_hex | (text == ord("-"))
    for _ in range(_MOST_LETTERS):
        is_value[1:] |= is_value[:-1] & may_follow[1:]
        is_value[:-1] |= is_value[1:] & is_hex[:-1]
    np.putmask(text, is_value, ord("1"))
    np.putmask(text[1:], is_value[1:] & is_value[:-1], ord(_DROPPED))
    return text.tobytes().translate(None, _DROPPED).split(b"\n")[1:-1]


def _between(text: NDArray[np.uint8], first: str, last: str) -> NDArray[np.bool_]:
    return (text >= ord(first)) & (text <= ord(last))
