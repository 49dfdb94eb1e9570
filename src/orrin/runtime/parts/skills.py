"""The part for skills."""

from orrin.runtime.parts import Part
from orrin.runtime.parts.basics import Basics
from orrin.runtime.parts.llm import LlmPart


class SkillsPart(Part):
    def __init__(self, basics: Basics, llm: LlmPart) -> None:
        self._basics = basics
