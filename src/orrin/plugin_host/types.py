"""Plug-ins as the user sees them."""

from dataclasses import dataclass
from enum import StrEnum


class PluginState(StrEnum):
    LOADING = "loading"
    ACTIVE = "active"
    DISABLED = "disabled"
    """By Orrin, because it broke."""
    OFF = "off"
    """By a setting."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PluginReport:
    name: str
    package: str
    """With its version."""
    state: PluginState
    reason: str
    sensors: tuple[str, ...]
    functions: tuple[str, ...]
    peers: tuple[str, ...]
    channels: tuple[str, ...] = ()
