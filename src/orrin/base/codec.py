"""Typed values to JSON and back, for the store and the API."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def dump(value: object) -> str:
    shape: Any = type(value)
    return _adapter(shape).dump_json(value).decode()


def load(shape: type[T], data: str | bytes) -> T:
    key: Any = shape
    value: T = _adapter(key).validate_json(data)
    return value
