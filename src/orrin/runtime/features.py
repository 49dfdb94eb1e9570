"""Every feature. A folder in this list may have `wiring`, `operations` and `commands`."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TypeVar

T = TypeVar("T")

FEATURES = (
    "senses.host",
    "senses.files",
    "senses.logs",
    "senses.series",
    "memory",
    "conversation",
    "notices",
    "incidents",
    "checks",
    "actions",
    "core",
    "goals",
    "agenda",
    "state",
    "delivery",
    "dashboard",
    "status",
    "llm",
    "skills",
    "native",
    "senses.feeds",
    "plugin_host",
    "clients",
    "two_way",
    "upkeep",
    "replay",
    "simulation",
)
"""Their migrations run in this order, and under a virtual clock their workers step in it."""


def subclasses_in(
    module: str, base: type[T], features: Sequence[str] = FEATURES
) -> Iterator[tuple[str, type[T]]]:
    """What each feature that has such a module defines there, with the feature's name."""
    for feature in features:
        if find_spec(name := f"orrin.{feature}.{module}"):
            for each in vars(import_module(name)).values():
                is_own = isinstance(each, type) and each.__module__.startswith(name)
                if is_own and issubclass(each, base) and each is not base:
                    yield feature, each
