"""The parts that optional ones build on."""

from dataclasses import dataclass

from orrin.runtime.core import Core
from orrin.runtime.parts.cognition import CognitionPart
from orrin.runtime.parts.folders import FoldersPart
from orrin.runtime.parts.goals import GoalsPart
from orrin.runtime.parts.logs import LogsPart
from orrin.runtime.parts.memory import MemoryPart
from orrin.runtime.parts.series import SeriesPart


@dataclass(frozen=True, slots=True)
class Basics:
    core: Core
    folders: FoldersPart
    logs: LogsPart
    series: SeriesPart
    memory: MemoryPart
    cognition: CognitionPart
    goals: GoalsPart
