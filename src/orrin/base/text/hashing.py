"""Short hashes, for records that must know a text again without holding it."""

from hashlib import blake2b


def digest(text: str, size: int) -> bytes:
    """`size` bytes, the same in every run.

    >>> digest("lease", 4) == digest("lease", 4) != digest("leash", 4)
    True
    """
    return blake2b(text.encode(errors="replace"), digest_size=size).digest()
