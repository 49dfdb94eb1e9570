"""The functions that reply to a message."""

from collections.abc import Iterable

from orrin.conversation.functions import Answer, Decline, Forget, Greet, Remember
from orrin.conversation.intents import Intent, intent_of
from orrin.conversation.self_reports import TellActivity, TellChanges, TellReason
from orrin.core.context import Core
from orrin.core.feature import Feature
from orrin.goals.wiring import GoalsFeature
from orrin.llm.wiring import LlmFeature
from orrin.memory.wiring import MemoryFeature
from orrin.native.wiring import NativeFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.values.functions import Function
from orrin.values.memories import Memory
from orrin.values.percepts import Duty, Percept

RECALLED_FOR_AN_EVENT = 10
RECALLED_FOR_A_QUESTION = 20


class ConversationFeature(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._memory = core.feature(MemoryFeature)

    def functions(self) -> Iterable[Function]:
        core, replies, memories = self._core, self._core.replies, self._memory.memories
        watched = core.feature(FilesFeature).watches.roots
        return (
            Answer(memories, replies, core.clock, core.feature(LlmFeature).answers.refer),
            Remember(memories, replies),
            Forget(self._memory.erasures, replies, core.feature(NativeFeature).unlearn),
            TellActivity(core.decisions, replies, core.commitments, watched),
            TellReason(core.decisions, replies),
            TellChanges(memories, replies, core.clock),
            Greet(replies),
            Decline(replies, core.feature(GoalsFeature).proposals.refer),
        )

    def prepare_for(self, message: str) -> None:
        if intent_of(message) is Intent.QUESTION:
            self._memory.prepare_recall()

    def recall_for(self, percept: Percept, cue: str) -> list[Memory]:
        if percept.duty is Duty.REPLY and intent_of(percept.content) is Intent.QUESTION:
            return self._memory.memories.search(percept.content, RECALLED_FOR_A_QUESTION)
        return self._memory.memories.about_event(cue, RECALLED_FOR_AN_EVENT)
