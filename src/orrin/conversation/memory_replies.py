"""The replies that keep, quote and forget what the user says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from orrin.base.errors import InputError
from orrin.base.text.display import shorten
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import MASK
from orrin.base.text.words import query_terms
from orrin.core.context import Core
from orrin.core.effects.replies import Replies, StoredReply
from orrin.llm.wiring import LlmFeature
from orrin.memory.answering.amounts import amounts_in
from orrin.memory.answering.answerer import Answerer
from orrin.memory.answering.changes import change_in, is_a_report, tells_of_someone
from orrin.memory.answering.facts import theme_of
from orrin.memory.answering.inquiry import Inquiry, Way
from orrin.memory.answering.items import completed, denied_in
from orrin.memory.answering.quotes import place_of
from orrin.memory.erasures import Erasures
from orrin.memory.extent import Naming
from orrin.memory.memories import Draft, Memories
from orrin.memory.operations import rate
from orrin.memory.wiring import MemoryFeature
from orrin.native.types import UNLEARNED
from orrin.native.wiring import NativeFeature
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.intents import Message, Response
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Done

Refer = Callable[[Moment, str, Sequence[Memory]], bool]
"""Shown a reply and its sources before it is sent. True if it takes over the duty to reply."""

Unlearn = Callable[[Forgotten], bool]
"""Takes words out of what has been learned apart from memory. True if they may have been there."""

REFERRED = Done("drafted a reply, to be weighed against the LLM")
_MARKED_WRONG = "Sorry. I've marked that answer as wrong. Tell me the whole fact and I'll keep it."
_IS_WRONG = re.compile(
    r"""(?ix) (?:(?:no|nope|sorry|hm+)\W+)*
    (?:(?:that|this|it|you)(?:\ answer)?(?:\W?s|\ is|\W?re|\ are)?\ )?
    (?:(?:just|all|totally|completely)\ )?
    (?: (?:the\ )?wrong(?:\ answer|\ one)? | incorrect | false
    | (?:not|isn\W?t)\ (?:right|true|correct|it) )\W*"""
)
_NAME_IT = "I forgot nothing. Name some of the words of the one thing to forget."
_NO_SUBJECT = re.compile(r"(?i)everything|anything|something|it\b.*|what i (?:just )?said")


@dataclass(frozen=True)
class Remember:
    memories: Memories
    replies: Replies
    mark_wrong: Callable[[StoredReply], None]

    def __call__(self, message: Message, moment: Moment) -> str:
        if reply := self._answer_called_wrong(message.text):
            self.mark_wrong(reply)
            return _MARKED_WRONG
        return self.keep(message.slots["fact"], moment, message.slots.get("about") or "")

    def is_a_correction(self, message: Message) -> bool:
        """Of the fact just told or quoted, as "Make that eight" is, however like an order."""
        change = change_in(message.text)
        is_terse = change.corrects and change.is_bare and bool(change.topic)
        if self._answer_called_wrong(message.text):
            return True
        return is_terse and bool(self._last_spoken_of())

    def is_news_of_a_fact(self, message: Message) -> bool:
        """As "choir has folded" is. Were it not kept, the old fact would go on being given."""
        text = message.text
        change = change_in(text)
        if change.corrects and "?" not in text and self.memories.told_with(sorted(change.about), 1):
            return True
        if completed(text, [each.text for each in self.memories.last_told(1)]) != text:
            return "?" not in text
        is_known = is_a_report(text) and bool(self.memories.told_with(query_terms(text), 1))
        return is_known or tells_of_someone(text)

    def keep(self, fact: str, moment: Moment, about: str = "") -> str:
        """Store a fact, and return what to say of that. `about` is what its pronoun means."""
        theme, change = theme_of(fact, about=about), change_in(fact)
        before = self.memories.current_on(theme) if theme else None
        meant = self._meant_by(fact) if change.is_bare and not theme else None
        id_ = self.memories.add(
            Draft(
                text=fact,
                origin=origins.USER,
                kind=MemoryKind.TOLD,
                time=moment.percepts[0].time,
                decision=moment.decision,
                theme=theme,
                title=about or None,
                amends=meant.id if meant else None,
            )
        )
        text = "Noted, without the secret: I never store those." if MASK in fact else "Noted."
        if before and before.id != id_:
            text += f" It replaces “{shorten(before.text)}”, which I keep as history."
        elif meant and meant.kind is not MemoryKind.TOLD:
            text += " I take that to be about what I just quoted."
        elif meant:
            text += f" I take that to be about “{shorten(meant.text)}”."
        elif change.is_bare and change.corrects and not theme:
            text += " I can't tell what that corrects, so nothing is replaced. Say the whole fact."
        return text

    def _answer_called_wrong(self, text: str) -> StoredReply | None:
        """The last reply, if it quoted something and the text only calls it wrong."""
        latest = self.replies.latest(1) if _IS_WRONG.fullmatch(text) else []
        return next((reply for reply in latest if reply.sources), None)

    def _meant_by(self, correction: str) -> Memory | None:
        """Of the items of a sum, only one whose old amount it names."""
        spoken_of, denied = self._last_spoken_of(), denied_in(correction)
        sums = {each: {a.number for a in amounts_in(each.text)} for each in spoken_of}
        if spoken_of[1:] and all(sums.values()) and spoken_of[0].id < spoken_of[-1].id:
            spoken_of = [each for each in reversed(spoken_of) if sums[each] & denied]
        return next((self.memories.amended_by(each) or each for each in spoken_of), None)

    def _last_spoken_of(self) -> list[Memory]:
        """The facts that the last reply quoted or took note of."""
        for reply in self.replies.latest(1):
            noted = [each for each in self.memories.last_told(1) if each.decision == reply.decision]
            return self.memories.get(reply.sources) or noted
        return []


@dataclass(frozen=True)
class Answer:
    """One way of answering. That of the rules also says when no way has an answer."""

    way: Way | None
    """None for whichever is surest."""
    answerer: Answerer
    remember: Remember
    refer: Refer
    may_leave: Callable[[str], bool]
    """Given an origin. What is not a source is not checked on its way to a channel."""

    def confidence(self, message: Message) -> float | None:
        drafts = self.answerer.about(message.text).drafts()
        if self.way and self.way in drafts:
            return drafts[self.way].confidence
        return 0.0 if self.way is Way.RULES and not drafts else None

    def __call__(self, message: Message, moment: Moment) -> Response | Done:
        inquiry = self.answerer.about(message.text)
        answer = inquiry.drafts().get(self.way) if self.way else inquiry.best()
        self.answerer.finish()
        text, sources = (str(answer), answer.sources) if answer else (self._unknown(inquiry), [])
        self.remember.memories.strengthen(sources)
        # The LLM is shown passages, and would not know which of them still hold.
        is_final = message.slots.get("is_tentative") or (answer and answer.is_derived)
        if fact := message.slots["told"]:
            text = f"{self.remember.keep(fact, moment)}\n{text}"
        elif not is_final and self.refer(moment, text, sources):
            return REFERRED
        return Response(text, sources)

    def _unknown(self, inquiry: Inquiry) -> str:
        """It says where the nearest notes are. To quote them would pass for an answer."""
        notes = "; ".join(place_of(m) for m in inquiry.nearest_notes() if self.may_leave(m.origin))
        offer = f"\nThe nearest notes, which may not answer it: {notes}" if notes else ""
        return f"I don't know.{offer}"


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
        self.remember = Remember(memory.memories, core.replies, partial(rate, core, useful=False))
        llm = core.feature(LlmFeature).answers
        self.answer = Answer(None, memory.answerer, self.remember, llm.refer, llm.offers.may_send)
        self.arms = {way.value: replace(self.answer, way=way) for way in Way}
        self.forget = Forget(memory.erasures, core.feature(NativeFeature).unlearn)

    def prepare(self, question: str) -> None:
        """It is called outside the loop, before a message that may be a question is posted."""
        self._memory.prepare_answer(question)

    def recall(self, question: str) -> list[Memory]:
        """What `answer` is given as `moment.memories`."""
        return self._memory.answerer.recall(question)
