"""Gathers what was said or written after a fact, and may bear on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from orrin.memory.answering.answers import most_to_the_point
from orrin.memory.answering.days import day_of
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.pages import Page
from orrin.memory.answering.questions import Question
from orrin.memory.answering.quotes import Quote
from orrin.memory.answering.tokens import tokens_of
from orrin.memory.memories import Memories
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

LEAST_NEAR = 0.25
"""The cosine below which a statement that shares no word is not looked at."""
_FOR_EACH_WORD = 12
_MOST_WORDS = 8
_BY_MEANING = 12
_IN_ONE_BREATH = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class Sequel:
    """A statement that was made after a fact."""

    quote: Quote
    is_reply: bool = False
    """It named nothing, and came straight after the fact was told or quoted."""
    is_next: bool = False
    """It was the next thing told, and soon."""
    nearness: float = 0.0
    """The cosine between the two, if both have vectors."""
    nearest_other: Callable[[], float] = float
    """Its cosine to the nearest other fact that was told before it."""


@dataclass(frozen=True)
class Sequels:
    question: Question
    memories: Memories
    recalled: Sequence[Memory]
    pages_of: Callable[[Sequence[Memory]], list[Page]]
    """It leaves out what the asker may not see."""

    def __call__(self, fact: Quote) -> list[Sequel]:
        """What was told next, or shares a word or a meaning with it; and others' recalled words."""
        source, memories = fact.source, self.memories
        if source.kind is MemoryKind.OBSERVATION:
            return []
        replies = memories.amendments_of(source)
        is_told = source.kind is MemoryKind.TOLD
        following = memories.told_next(source, _IN_ONE_BREATH) if is_told else []
        found = [*replies, *following, *self._sharing_a_word(fact)]
        found += [each for each in self.recalled if each.origin != origins.USER or each.speaker]
        if is_told:
            found += self._near(source)
        elif self.question.is_first_person:
            found += memories.search(fact.text, _BY_MEANING)
        amendable = (None, source, memories.amended_by(source))
        later = [
            each
            for each in dict.fromkeys(found)
            if (each.time, each.id) > (source.time, source.id) and self._may_outdate(each, source)
            if memories.amended_by(each) in amendable
        ]
        cosines = memories.vectors.cosines(source.id, [each.id for each in later]) if later else {}
        return [
            Sequel(
                quote,
                is_reply=page.memory in replies,
                is_next=page.memory in following,
                nearness=cosines.get(page.memory.id, 0.0),
                nearest_other=partial(self._nearest_before, page.memory, source),
            )
            for page in self.pages_of(later)
            for quote in self._quotes(page, is_reply=page.memory in replies)
        ]

    def _quotes(self, page: Page, *, is_reply: bool) -> list[Quote]:
        if is_reply:
            return [Quote(page.memory.text, page.memory, 0)]
        statements = most_to_the_point(page, self.question)
        return [Quote(each.text, page.memory, each.line) for each in statements]

    def _sharing_a_word(self, fact: Quote) -> list[Memory]:
        lexicon = english()
        keys = [t.key for t in tokens_of(f"{self.question.text} {fact.text}") if t.is_content]
        wanted = [{key, *lexicon.same(key)} for key in dict.fromkeys(keys)][:_MOST_WORDS]
        wanted.append(lexicon.undoing(set(keys)))
        after = fact.source.time.timestamp()
        return [
            memory
            for terms in map(lexicon.index_terms, wanted)
            for memory in self.memories.told_with(terms, _FOR_EACH_WORD, after=after)
        ]

    def _near(self, memory: Memory) -> dict[Memory, float]:
        cosines = self.memories.vectors.neighbours(memory.id, _BY_MEANING)
        near = self.memories.get([id_ for id_, cosine in cosines.items() if cosine >= LEAST_NEAR])
        told = (each for each in near if each.kind is MemoryKind.TOLD)
        return {each: cosines[each.id] for each in told}

    def _nearest_before(self, later: Memory, fact: Memory) -> float:
        near = self._near(later).items()
        return max((cos for m, cos in near if m.id < later.id and m.id != fact.id), default=0.0)

    def _may_outdate(self, later: Memory, fact: Memory) -> bool:
        """A client's note outdates only its own, and one speaker's word does not another's."""
        if later.kind is MemoryKind.TOLD:
            return later.origin in (origins.USER, fact.origin) and later.speaker == fact.speaker
        if later.kind is not MemoryKind.PASSAGE or fact.speaker:
            return False
        is_a_diary = self.question.is_first_person and day_of(later) > day_of(fact)
        return fact.kind is MemoryKind.TOLD or is_a_diary
