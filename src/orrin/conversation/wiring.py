"""The functions that reply to a message."""

from collections.abc import Iterable
from dataclasses import replace

from orrin.base.text.words import words
from orrin.conversation.functions import Decline, Greet, Responder
from orrin.conversation.intents import Intent, fact_in, facts_before_question, intent_of, to_forget
from orrin.conversation.memory_replies import MemoryReplies
from orrin.conversation.self_reports import TellActivity, TellChanges, TellReason
from orrin.core.context import Core
from orrin.core.effects.replies import replying
from orrin.core.feature import Feature
from orrin.goals.wiring import GoalsFeature
from orrin.memory.wiring import MemoryFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.values import intents
from orrin.values.functions import Function
from orrin.values.intents import Message, Slot
from orrin.values.memories import Memory
from orrin.values.percepts import Duty, Percept

RECALLED_FOR_AN_EVENT = 10


class ConversationFeature(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._memory = core.feature(MemoryFeature)
        self._told = MemoryReplies(core)

    def _own(self) -> dict[Intent, intents.Intent]:
        told = self._told
        return {
            Intent.QUESTION: intents.Intent(
                name="question",
                does="answer",
                examples=(),
                respond=told.answer,
                slots={"told": Slot(facts_before_question)},
                function="answer",
            ),
            Intent.STATEMENT: intents.Intent(
                name="remember",
                does="remember",
                examples=(),
                respond=told.remember,
                slots={"fact": Slot(fact_in)},
            ),
            Intent.FORGET: intents.Intent(
                name="forget",
                does="forget",
                examples=(),
                respond=told.forget,
                slots={"words": Slot(to_forget)},
            ),
        }

    def _declared(self) -> list[intents.Intent]:
        return [each for feature in self._core.features.values() for each in feature.intents()]

    def route(self, text: str, time: float) -> tuple[intents.Intent, Message] | None:
        def read(intent: intents.Intent) -> Message:
            return Message(text, time, {name: s.read(text) for name, s in intent.slots.items()})

        for each in self._declared():
            is_example = words(text) in map(words, each.examples)
            if (is_example or each.recognises(read(each))) and each.applies(read(each)):
                return each, read(each)
        own = self._own().get(intent_of(text))
        return (own, read(own)) if own else None

    def functions(self) -> Iterable[Function]:
        core, replies, memories = self._core, self._core.replies, self._memory.memories
        watched = core.feature(FilesFeature).watches.roots
        return (
            *(
                Responder(replying(name), self.route, replies)
                for name in ("answer", "remember", "forget")
            ),
            *(
                Responder(replace(replying(name), precedence=3), self.route, replies)
                for name in dict.fromkeys(each.function or each.family for each in self._declared())
            ),
            TellActivity(core.decisions, replies, core.commitments, watched),
            TellReason(core.decisions, replies),
            TellChanges(memories, replies, core.clock),
            Greet(replies),
            Decline(replies, core.feature(GoalsFeature).proposals.refer),
        )

    def prepare_for(self, message: str) -> None:
        if intent_of(message) is Intent.QUESTION:
            self._told.prepare()

    def recall_for(self, percept: Percept, cue: str) -> list[Memory]:
        if percept.duty is Duty.REPLY and intent_of(percept.content) is Intent.QUESTION:
            return self._told.recall(percept.content)
        return self._memory.memories.about_event(cue, RECALLED_FOR_AN_EVENT)
