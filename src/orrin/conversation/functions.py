"""The functions that reply to a message."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import MASK
from orrin.conversation.intents import (
    Intent,
    asks_for_help,
    fact_in,
    facts_before_question,
    intent_of,
    to_forget,
)
from orrin.core.effects.replies import Replies, reply, replying
from orrin.memory.answering.answers import find_answer
from orrin.memory.answering.facts import is_vague_correction, theme_of
from orrin.memory.answering.questions import understand
from orrin.memory.erasures import Erasures
from orrin.memory.extent import Naming
from orrin.memory.memories import Draft, Memories
from orrin.native.types import UNLEARNED
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Done, Outcome

ABILITIES = (
    "I can remember what you tell me, answer from that and from the files I watch, forget a fact,"
    " and say what I am doing, why, and what has changed. I can also remind you, watch a log, a"
    " limit or a folder, find something out, write a brief and give a digest. To have something"
    " kept as it stands, begin with “Remember that”."
)

Refer = Callable[[Moment, str, Sequence[Memory]], bool]
"""Shown a reply and its sources before it is sent. True if it takes over the duty to reply."""

Unlearn = Callable[[Forgotten], bool]
"""Takes words out of what has been learned apart from memory. True if they may have been there."""

_REFERRED = Done("drafted a reply, to be weighed against the LLM")
_NAME_IT = "I forgot nothing. Name some of the words of the one thing to forget."
_NO_SUBJECT = re.compile(r"(?i)everything|anything|something|it\b.*|what i (?:just )?said")


def has_intent(moment: Moment, *intents: Intent) -> bool:
    return bool(moment.message) and intent_of(moment.message) in intents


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
    replies: Replies
    clock: Clock
    refer: Refer
    spec = replying("answer")

    def applies(self, moment: Moment) -> bool:
        return has_intent(moment, Intent.QUESTION)

    def run(self, moment: Moment) -> Outcome:
        question = understand(moment.message, self.clock.local(moment.time))
        quotes = find_answer(question, moment.memories, self.memories.vectors.encoder)
        sources = list(dict.fromkeys(quote.source for quote in quotes))
        self.memories.strengthen(sources)
        text = "\n".join(map(str, quotes)) or "I don't know."
        if fact := facts_before_question(moment.message):
            text = f"{_keep(self.memories, moment, fact)}\n{text}"
        elif self.refer(moment, text, sources):
            return _REFERRED
        return reply(self.replies, moment, text, sources)


@dataclass(frozen=True)
class Remember:
    memories: Memories
    replies: Replies
    spec = replying("remember")

    def applies(self, moment: Moment) -> bool:
        return has_intent(moment, Intent.STATEMENT)

    def run(self, moment: Moment) -> Outcome:
        text = _keep(self.memories, moment, fact_in(moment.message))
        return reply(self.replies, moment, text)


@dataclass(frozen=True)
class Forget:
    """In passing talk it forgets only one thing that the user said. More takes `orrin forget`."""

    erasures: Erasures
    replies: Replies
    unlearn: Unlearn
    spec = replying("forget")

    def applies(self, moment: Moment) -> bool:
        return has_intent(moment, Intent.FORGET)

    def run(self, moment: Moment) -> Outcome:
        return reply(self.replies, moment, self._forget(to_forget(moment.message)))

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


@dataclass(frozen=True)
class Greet:
    replies: Replies
    spec = replying("greet")

    def applies(self, moment: Moment) -> bool:
        return has_intent(moment, Intent.COURTESY)

    def run(self, moment: Moment) -> Outcome:
        is_thanks = "thank" in moment.message.lower()
        text = "You're welcome." if is_thanks else "I'm here. Tell me something, or ask."
        return reply(self.replies, moment, text)


@dataclass(frozen=True)
class Decline:
    replies: Replies
    refer: Refer
    spec = replying("decline")

    def applies(self, moment: Moment) -> bool:
        return has_intent(moment, Intent.REQUEST)

    def run(self, moment: Moment) -> Outcome:
        if asks_for_help(moment.message):
            return reply(self.replies, moment, ABILITIES)
        text = f"I can't do that. {ABILITIES}"
        return _REFERRED if self.refer(moment, text, ()) else reply(self.replies, moment, text)
