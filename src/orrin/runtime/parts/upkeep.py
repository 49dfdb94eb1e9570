"""The part for backups and upkeep."""

from orrin.runtime.parts import Part
from orrin.runtime.parts.basics import Basics


class UpkeepPart(Part):
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
