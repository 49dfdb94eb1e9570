"""Text from the model: the rest of a word, or a sample."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from orrin.native.hashing import IS_LETTER, Floats
from orrin.native.mixture import Mixture

LIKELY_FROM = 0.2
"""The probability from which the rest of a word is offered."""

SHORTEST_OFFER = 2
"""In characters. Accepting takes a key, so less would save nothing."""

_LONGEST_OFFER = 40
_TEMPERATURE = 0.8
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019][^\W\d_]+)*")

Following = Callable[[bytes], Floats]


def vocabulary_of(texts: Iterable[str]) -> NDArray[np.uint64]:
    words = {word for text in texts for word in _WORD.findall(text)}
    return np.unique(np.fromiter(map(_hash, words), np.uint64))


def complete(model: Mixture, typed: str, following: Following | None = None) -> str:
    """The rest of the word in hand, or the next word, if it is likely and is in the corpus.

    It never goes beyond one word, so it cannot make a statement.
    """
    before, rest, chance = typed.encode(), b"", 1.0
    while chance >= LIKELY_FROM and len(rest) < _LONGEST_OFFER:
        odds = (following or model.following)(before + rest)
        byte, ends = int((odds * IS_LETTER).argmax()), float(odds[~IS_LETTER].sum())
        if ends >= odds[byte]:
            offer = rest.decode(errors="ignore")
            is_worth_it = chance * ends >= LIKELY_FROM and len(offer) >= SHORTEST_OFFER
            return offer if is_worth_it and _makes_a_known_word(model, typed, offer) else ""
        rest, chance = rest + bytes([byte]), chance * float(odds[byte])
    return ""


def keys_saved(model: Mixture, lines: Iterable[str]) -> float:
    """The share of keystrokes saved by a typist who accepts every offer that is right."""
    keys = characters = 0
    for line in lines:
        following, done = cache(model.following), 0
        while done < len(line):
            offer = complete(model, line[:done], following) if done else ""
            done += len(offer) if offer and line.startswith(offer, done) else 1
            keys += 1
        characters += len(line)
    return 1 - keys / characters if characters else 0.0


def sample(model: Mixture, prompt: str, length: int, seed: int) -> str:
    random, before, written = np.random.default_rng(seed), prompt.encode(), b""
    for _ in range(length):
        odds = model.following(before + written).astype(float) ** (1 / _TEMPERATURE)
        written += bytes([random.choice(256, p=odds / odds.sum())])
    return written.decode(errors="ignore")


def _makes_a_known_word(model: Mixture, typed: str, offer: str) -> bool:
    words = _WORD.findall(typed[-_LONGEST_OFFER:] + offer)
    if not words or not words[-1].endswith(offer):
        return False
    wanted, known = np.uint64(_hash(words[-1])), model.vocabulary
    return bool(known.searchsorted(wanted) < known.searchsorted(wanted, "right"))


def _hash(word: str) -> int:
    return int.from_bytes(blake2b(word.casefold().encode(), digest_size=8).digest())
