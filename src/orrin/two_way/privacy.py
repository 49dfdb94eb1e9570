"""Keeps what is local-only off a two-way channel. While no path is marked, it changes nothing."""

from collections.abc import Callable

from orrin.base.answering import Screen
from orrin.clients.redaction import Redactor
from orrin.core.context import Core
from orrin.core.effects.replies import StoredReply
from orrin.llm.wiring import LlmFeature
from orrin.memory.wiring import MemoryFeature
from orrin.two_way.permissions import NOT_WITH_LOCAL_ONLY
from orrin.values import origins
from orrin.values.memories import Memory
from orrin.values.percepts import Percept
from orrin.values.reports import Notice

Search = Callable[[Percept, str], list[Memory]]


class Privacy:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._memories = core.feature(MemoryFeature).memories
        self._marks = core.feature(LlmFeature).gate.local_only

    def has_local_only(self) -> bool:
        return bool(self._marks.paths())

    def screen(self) -> Screen | None:
        return Redactor(self._core).may_tell if self.has_local_only() else None

    def screening(self, search: Search) -> Search:
        """A channel's question is answered from the rest."""

        def screened(percept: Percept, cue: str) -> list[Memory]:
            if not (origins.is_channel(percept.origin) and self.has_local_only()):
                return search(percept, cue)
            allows = Redactor(self._core).allows
            with self._core.feature(MemoryFeature).answerer.limited_to(allows):
                return list(filter(allows, search(percept, cue)))

        return screened

    def notice(self, notice: Notice) -> str:
        """That there was one is always told, since silence must mean that all is well."""
        if not self.has_local_only():
            return notice.text
        told = Redactor(self._core).notice(notice)
        withheld = f"Notice {notice.id} may tell of what is local-only. `orrin notices` has it."
        return told.text if told else withheld

    def reply(self, reply: StoredReply) -> str:
        if not self.has_local_only():
            return reply.text
        redactor = Redactor(self._core)
        if sources := self._memories.get(reply.sources):
            may_go = len(sources) == len(set(reply.sources)) and all(map(redactor.allows, sources))
        else:
            may_go = not reply.sources and redactor.allows_own_words(reply.text)
        return reply.text if may_go else NOT_WITH_LOCAL_ONLY
