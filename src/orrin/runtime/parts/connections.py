"""The part for other programs' connections."""

from orrin.runtime.parts import Part
from orrin.runtime.parts.basics import Basics


class ConnectionsPart(Part):
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
