"""How a namespace reaches the daemon."""

from typing import Protocol, TypeVar

T = TypeVar("T")


class Call(Protocol):
    def __call__(self, shape: type[T], method: str, route: str, /, **body: object) -> T: ...
