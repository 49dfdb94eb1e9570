"""Gives freed memory back to the system."""

import ctypes


def trim() -> None:
    """glibc keeps what each thread has freed, so one burst of work would stay resident for good."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)
