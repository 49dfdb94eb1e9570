"""What a feature offers its users, declared once.

A method marked with `operation` is at once a call in Python, a route under /api, and the command
line's call to a running daemon. Commands import these classes, so their modules must be quick to
import: each names its feature through a `FeatureRef`, and imports only its types.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast, get_type_hints

if TYPE_CHECKING:
    from orrin.core.context import Core

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


class Operations:
    """It keeps no state, so one is made wherever it is needed."""

    def __init__(self, core: "Core") -> None:
        self._core = core


class FeatureRef(Generic[T]):
    """An attribute that gives a feature by its name in the list, without importing it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, owner: Operations | None, _: type) -> T:
        feature: Any = owner._core.features[self._name] if owner else self
        return cast(T, feature)


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    method: str
    path: str
    wire_types: Mapping[str, Any]

    @cached_property
    def signature(self) -> inspect.Signature:
        """As it is over HTTP: without `self`, and with its types resolved."""
        hints = get_type_hints(self.function, include_extras=True) | dict(self.wire_types)
        _, *parameters = inspect.signature(self.function).parameters.values()
        typed = [each.replace(annotation=hints[each.name]) for each in parameters]
        return inspect.Signature(typed, return_annotation=hints["return"])

    @property
    def placeholders(self) -> dict[str, str]:
        """The first parameters, each with its name in the path."""
        names = re.findall(r"\{(\w+)\}", self.path)
        return dict(zip(self.signature.parameters, names, strict=False))

    @property
    def has_body(self) -> bool:
        """If not, the other parameters are in the query."""
        return self.method not in ("GET", "DELETE")

    @property
    def is_one_object(self) -> bool:
        """Whether its only parameter is the whole body, and not a field of it."""
        parameters = list(self.signature.parameters.values())
        return len(parameters) == 1 and is_dataclass(parameters[0].annotation)


def operation(route: str, **wire_types: Any) -> Callable[[F], F]:
    """`route` is like "POST goals/{goal}/snooze". `wire_types` narrow parameters for HTTP."""

    def mark(function: F) -> F:
        method, path = route.split()
        function.__dict__["operation"] = Operation(function, method, path, wire_types)
        return function

    return mark


def operations_of(kind: type) -> dict[str, Operation]:
    return {name: m.operation for name, m in vars(kind).items() if hasattr(m, "operation")}
