"""Short hashes, for records that must know a text again without holding it."""

from hashlib import blake2b


def digest(text: str, size: int) -> bytes:
    """`size` bytes, the same in every run.

    >>> digest("lease", 4) == digest("lease", 4) != digest("leash", 4)
    True
    """
    return blake2b(text.encode(errors="replace"), digest_size=size).digest()


def word_for(text: str) -> str:
    """The learner goes by words. With this one, a lesson holds for that very text alone."""
    return "".join(chr(97 + byte % 26) for byte in digest(text, 12))
