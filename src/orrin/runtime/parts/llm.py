"""The part for the LLM."""

from orrin.runtime.parts import Part
from orrin.runtime.parts.basics import Basics


class LlmPart(Part):
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
