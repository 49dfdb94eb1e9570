"""Writes the little of ONNX's format that one graph needs. The field numbers are onnx.proto's."""

import struct
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

CONTRIB = "com.microsoft"
"""The domain of ONNX Runtime's fused operators."""

_OPSETS = {"": 18, CONTRIB: 1}
_IR_VERSION = 8
_ELEMENT_TYPES = {"float32": 1, "int8": 3, "int64": 7}
_FLOAT_ATTRIBUTE, _INT_ATTRIBUTE = 1, 2


class Graph:
    """Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self._fields: list[bytes] = [_field(2, "graph")]

    def input(self, name: str, element: str) -> str:
        self._fields.append(_field(11, _value_info(name, element)))
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = self._new_name()
        shape = b"".join(_field(1, size) for size in array.shape)
        kind = _field(2, _ELEMENT_TYPES[array.dtype.name])
        self._fields.append(_field(5, shape + kind + _field(8, name) + _field(9, array.tobytes())))
        return name

    def node(
        self, operator: str, inputs: Sequence[str], domain: str = "", **attributes: float
    ) -> str:
        name = self._new_name()
        fields = [_field(1, each) for each in inputs]
        fields += [_field(2, name), _field(4, operator), _field(7, domain)]
        fields += [_field(5, _attribute(*each)) for each in attributes.items()]
        self._fields.append(_field(1, b"".join(fields)))
        return name

    def cast(self, value: str, element: str) -> str:
        return self.node("Cast", [value], to=_ELEMENT_TYPES[element])

    def model(self, output: str) -> bytes:
        """The whole file, with one output of floats."""
        graph = b"".join([*self._fields, _field(12, _value_info(output, "float32"))])
        opsets = (_field(8, _field(1, name) + _field(2, each)) for name, each in _OPSETS.items())
        return b"".join([_field(1, _IR_VERSION), *opsets, _field(7, graph)])

    def _new_name(self) -> str:
        return f"v{len(self._fields)}"


def _value_info(name: str, element: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _ELEMENT_TYPES[element])))


def _attribute(name: str, value: float) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _INT_ATTRIBUTE)
    return _field(1, name) + _field(2, value) + _field(20, _FLOAT_ATTRIBUTE)


def _field(number: int, value: float | str | bytes) -> bytes:
    """In the wire format of Protocol Buffers.

    >>> _field(1, 150).hex(), _field(2, "hi").hex()
    ('089601', '12026869')
    """
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number: int) -> bytes:
    groups = [number >> shift & 0x7F for shift in range(0, number.bit_length() or 1, 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])
