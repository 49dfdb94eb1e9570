"""The parts, joined to each other."""

from orrin.perception.files.rules import Role
from orrin.runtime.core import Core
from orrin.runtime.parts import Part
from orrin.runtime.parts.basics import Basics
from orrin.runtime.parts.clients import ClientsPart
from orrin.runtime.parts.cognition import CognitionPart
from orrin.runtime.parts.delivery import DeliveryPart
from orrin.runtime.parts.feeds import FeedsPart
from orrin.runtime.parts.folders import FoldersPart
from orrin.runtime.parts.goals import GoalsPart
from orrin.runtime.parts.host import HostPart
from orrin.runtime.parts.insight import InsightPart
from orrin.runtime.parts.llm import LlmPart
from orrin.runtime.parts.logs import LogsPart
from orrin.runtime.parts.memory import MemoryPart
from orrin.runtime.parts.native import NativePart
from orrin.runtime.parts.plugins import PluginsPart
from orrin.runtime.parts.series import SeriesPart
from orrin.runtime.parts.skills import SkillsPart
from orrin.runtime.parts.upkeep import UpkeepPart

SCHEMA = (
    *Core.migrations,
    *HostPart.migrations,
    *FoldersPart.migrations,
    *LogsPart.migrations,
    *SeriesPart.migrations,
    *MemoryPart.migrations,
    *CognitionPart.migrations,
    *GoalsPart.migrations,
    *DeliveryPart.migrations,
    *InsightPart.migrations,
    *LlmPart.migrations,
    *SkillsPart.migrations,
    *NativePart.migrations,
    *FeedsPart.migrations,
    *PluginsPart.migrations,
    *ClientsPart.migrations,
    *UpkeepPart.migrations,
)
"""The store runs, in this order, the migrations that a database lacks."""


class Services:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.logs = LogsPart(core)
        self.memory = MemoryPart(core)
        self.cognition = CognitionPart(core, self.memory.memories)
        self.series = SeriesPart(core, self.memory.on_change)
        self.host = HostPart(core, self.series.monitor, lambda: self.native.footprint.read())
        readers = {
            Role.DOCUMENT: self.memory.on_change,
            Role.LOG: self.logs.shelf.on_change,
            Role.TABLE: self.series.tables.on_change,
        }
        self.folders = FoldersPart(core, readers)
        self.goals = GoalsPart(core, self.memory, self.folders, self.logs)
        self.delivery = DeliveryPart(core)
        self.insight = InsightPart(core, self.series.monitor)
        basics = Basics(
            core, self.folders, self.logs, self.series, self.memory, self.cognition, self.goals
        )
        self.llm = LlmPart(basics)
        self.skills = SkillsPart(basics, self.llm)
        self.native: NativePart = NativePart(basics)
        self.feeds = FeedsPart(core, self.logs, self.series)
        self.plugins = PluginsPart(core, self.feeds, lambda: not self.memory.model.is_kept_up)
        self.clients = ClientsPart(core)
        self.upkeep = UpkeepPart(basics)
        self.parts: list[Part] = [
            self.host,
            self.folders,
            self.logs,
            self.series,
            self.memory,
            self.cognition,
            self.goals,
            self.delivery,
            self.insight,
            self.llm,
            self.skills,
            self.native,
            self.feeds,
            self.plugins,
            self.clients,
            self.upkeep,
        ]
        """Under a virtual clock, their workers step in this order."""

    def look_around(self) -> None:
        for part in self.parts:
            part.look_around()
