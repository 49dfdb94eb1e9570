"""Every function a cycle can run, wherever it came from."""

from collections.abc import Callable, Iterator

from orrin.base.errors import InputError
from orrin.values.functions import Function, Moment


class Registry:
    def __init__(self, last_resort: Function) -> None:
        self.last_resort = last_resort
        """Run when no other function can, or when they keep failing."""
        self.admit: Callable[[list[Function], Moment], list[Function]] = lambda *_: []
        """Given those that would take a message from a channel, it returns those that may."""
        self._functions: dict[str, Function] = {}

    def register(self, function: Function) -> None:
        """Takes effect in the next cycle, and may be called from any thread."""
        if function.spec.name in self._functions:
            raise InputError(f"a function named {function.spec.name} is already registered")
        self._functions = self._functions | {function.spec.name: function}

    def unregister(self, name: str) -> None:
        self._functions = {key: each for key, each in self._functions.items() if key != name}

    def get(self, name: str) -> Function | None:
        return self._functions.get(name)

    def __iter__(self) -> Iterator[Function]:
        return iter(self._functions.values())
