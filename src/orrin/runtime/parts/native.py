"""The part for the native model."""

from orrin.runtime.parts import Part
from orrin.runtime.parts.basics import Basics


class NativePart(Part):
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
