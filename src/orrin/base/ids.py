"""The ids of stored records."""

LARGEST_ID = (1 << 63) - 1
"""SQLite's largest integer. Its driver raises on a larger one, where a user expects "not found"."""


def is_id(number: int) -> bool:
    return 0 < number <= LARGEST_ID
