"""The replies that keep, quote and forget what the user says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import MASK
from orrin.core.context import Core
from orrin.llm.wiring import LlmFeature
from orrin.memory.answering.answers import find_answer
from orrin.memory.answering.facts import is_vague_correction, theme_of
from orrin.memory.answering.questions import understand
from orrin.memory.erasures import Erasures
from orrin.memory.extent import Naming
from orrin.memory.memories import Draft, Memories
from orrin.memory.wiring import MemoryFeature
from orrin.native.types import UNLEARNED
from orrin.native.wiring import NativeFeature
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.intents import Message, Response
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Done

RECALLED_FOR_A_QUESTION = 20

Refer = Callable[[Moment, str, Sequence[Memory]], bool]
"""Shown a reply and its sources before it is sent. True if it takes over the duty to reply."""

Unlearn = Callable[[Forgotten], bool]
"""Takes words out of what has been learned apart from memory. True if they may have been there."""

REFERRED = Done("drafted a reply, to be weighed against the LLM")
_NAME_IT = "I forgot nothing. Name some of the words of the one thing to forget."
_NO_SUBJECT = re.compile(r"(?i)everything|anything|something|it\b.*|what i (?:just )?said")


def _keep(memories: Memories, moment: Moment, fact: str) -> str:
    """Store a fact, and return what to say of that."""
    theme = theme_of(fact)
    before = memories.current_on(theme) if theme else None
    id_ = memories.add(
        Draft(
            text=fact,
            origin=origins.USER,
            kind=MemoryKind.TOLD,
            time=moment.percepts[0].time,
            decision=moment.decision,
            theme=theme,
        )
    )
    text = "Noted, without the secret: I never store those." if MASK in fact else "Noted."
    if before and before.id != id_:
        text += f" It replaces “{shorten(before.text)}”, which I keep as history."
    if is_vague_correction(fact):
        text += " I can't tell what that corrects, so nothing is replaced. Say the whole fact."
    return text


@dataclass(frozen=True)
class Answer:
    memories: Memories
    clock: Clock
    refer: Refer

    def __call__(self, message: Message, moment: Moment) -> Response | Done:
        question = understand(message.text, self.clock.local(moment.time))
        quotes = find_answer(question, moment.memories, self.memories.vectors.encoder)
        sources = list(dict.fromkeys(quote.source for quote in quotes))
        self.memories.strengthen(sources)
        text = "\n".join(map(str, quotes)) or "I don't know."
        if fact := message.slots["told"]:
            text = f"{_keep(self.memories, moment, fact)}\n{text}"
        elif self.refer(moment, text, sources):
            return REFERRED
        return Response(text, sources)


@dataclass(frozen=True)
class Remember:
    memories: Memories

    def __call__(self, message: Message, moment: Moment) -> str:
        return _keep(self.memories, moment, message.slots["fact"])


@dataclass(frozen=True)
class Forget:
    """In passing talk it forgets only one thing that the user said. More takes `orrin forget`."""

    erasures: Erasures
    unlearn: Unlearn

    def __call__(self, message: Message, moment: Moment) -> str:
        return self._forget(message.slots["words"])

    def _forget(self, words: str) -> str:
        if _NO_SUBJECT.fullmatch(words):
            return _NAME_IT
        try:
            found = self.erasures.matching(words)
        except InputError:
            return _NAME_IT
        is_one_told = len(found) == 1 and found[0].kind is MemoryKind.TOLD
        if is_one_told and not Naming(words).may_take_more(found[0]):
            self.erasures.request(found, words)
            origin = found[0].origin
            teller = origins.label(origin) if origins.is_client(origin) else "you"
            return f"Forgotten: what {teller} told me of that on {found[0].time:%Y-%m-%d}."
        if found:
            return (
                "I forgot nothing, as more might go than you mean. `orrin forget WORDS` lists it."
            )
        if self.unlearn(Forgotten([], frozenset(), words)):
            self.erasures.request_words(words, everywhere=False)
            return UNLEARNED
        return _NAME_IT


class MemoryReplies:
    def __init__(self, core: Core) -> None:
        self._memory = memory = core.feature(MemoryFeature)
        self.answer = Answer(memory.memories, core.clock, core.feature(LlmFeature).answers.refer)
        self.remember = Remember(memory.memories)
        self.forget = Forget(memory.erasures, core.feature(NativeFeature).unlearn)

    def prepare(self) -> None:
        """It is called outside the loop, before a message that may be a question is posted."""
        self._memory.prepare_recall()

    def recall(self, question: str) -> list[Memory]:
        """What `answer` is given as `moment.memories`."""
        return self._memory.memories.search(question, RECALLED_FOR_A_QUESTION)
