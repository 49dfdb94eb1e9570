"""Orrin: an always-on local agent."""

from importlib import import_module
from typing import TYPE_CHECKING

from orrin.base.clock import VirtualClock
from orrin.base.errors import (
    DamagedError,
    DiskFullError,
    HomeInUseError,
    InputError,
    NotFoundError,
    OrrinError,
    SkillError,
    StoreError,
    UnclearError,
)

if TYPE_CHECKING:
    from orrin.agent import Orrin
    from orrin.base.settings import Settings

__all__ = [
    "DamagedError",
    "DiskFullError",
    "HomeInUseError",
    "InputError",
    "NotFoundError",
    "Orrin",
    "OrrinError",
    "Settings",
    "SkillError",
    "StoreError",
    "UnclearError",
    "VirtualClock",
]

# Imported on first use, so that commands which only talk to the daemon start quickly.
_DEFERRED = {"Orrin": "orrin.agent", "Settings": "orrin.base.settings"}


def __getattr__(name: str) -> object:
    if name not in _DEFERRED:
        raise AttributeError(f"module 'orrin' has no attribute {name!r}")
    return getattr(import_module(_DEFERRED[name]), name)
