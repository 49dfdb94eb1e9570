"""One question's search for an answer: the rival drafts, and what is tried when all are unsure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from orrin.base.text.words import query_terms
from orrin.memory.answering import reading
from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.answers import best_sentences
from orrin.memory.answering.joining import rewordings
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.matching import ALIKE
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.pages import Page
from orrin.memory.answering.questions import Question, understand
from orrin.memory.answering.quotes import Answer
from orrin.memory.answering.sequels import Sequels
from orrin.memory.answering.structure import answer_from_structure
from orrin.memory.answering.tallies import Tally
from orrin.memory.answering.timeline import as_of_now
from orrin.memory.memories import Memories
from orrin.values.memories import Memory, MemoryKind

Allows = Callable[[Memory], bool]


class Way(StrEnum):
    RULES = "answer"
    STRUCTURE = "answer_by_structure"
    READER = "answer_by_reader"


RECALLED = 20
BELIEVED = 0.5
SURE = 0.8
"""Below this confidence, the inner loop searches again and reads further."""

READ_AT_FIRST, READ_AT_MOST = 2, 3
MOST_JOINED = 2
NEAREST_NOTES = 3
_LAID_OUT = 8
"""Pages whose structure is looked at."""
_REWORDINGS = 3
_AS_FIRST = 3
"""Recall may put a neighbour of the best passage ahead of it."""
_NEAR = 0.45
"""The coverage from which a page is worth reading though recall did not put it first."""
_TERSE = 30
"""Words in a paragraph."""


class Inquiry:
    """Making it recalls and drafts. Only the reader is slow, and a told fact needs none."""

    def __init__(
        self,
        text: str,
        now: datetime,
        memories: Memories,
        find: reading.Find,
        allows: Allows | None,
    ) -> None:
        self.text = text
        self._now = now
        self._memories = memories
        self._find = find
        self._allows = allows or (lambda _: True)
        self._question = question = understand(text, now)
        self._parsed: dict[int, Page] = {}
        self._read: dict[int, Answer | None] = {}
        self._drafts: dict[Way, Answer] = {}
        self._pages = self._pages_of(memories.search(_query(question, text), RECALLED))
        self.recalled = [page.memory for page in self._pages]
        self._meanings = self._meanings_of(question)
        total = Tally(question, memories, self._allows).answer()
        self._pages_of(total.sources if total else ())
        self._offer(Way.RULES, total or self._by_rules(question, self._pages))
        if not self._is_settled():
            by_layout = answer_from_structure(question, self._pages[:_LAID_OUT], self._meanings)
            self._offer(Way.STRUCTURE, by_layout and self._as_of_now(question, by_layout))
            self._read_up_to(READ_AT_FIRST)

    def drafts(self) -> dict[Way, Answer]:
        """Those that are believed, each weakened by any surer one that says otherwise."""
        drafts = dict(self._drafts)
        if ruled := drafts.get(Way.RULES):
            drafts[Way.RULES] = self._checked(ruled)
        drafts = {way: each for way, each in drafts.items() if each.confidence >= BELIEVED}
        best = max(drafts.values(), key=lambda each: each.confidence, default=None)
        if best is None:
            return {}
        if best.is_derived:  # a draft that is not knows nothing of what has changed
            return {way: each for way, each in drafts.items() if each is best}
        return {
            way: replace(each, lead=each.lead or best.lead)
            if each.agrees_with(best)
            else replace(each, confidence=each.confidence / 4)
            for way, each in drafts.items()
        }

    def best(self) -> Answer | None:
        return max(self.drafts().values(), key=lambda each: each.confidence, default=None)

    def is_intact(self) -> bool:
        """False if anything that it has looked at has since been erased."""
        return len(self._memories.get(list(self._parsed))) == len(self._parsed)

    def is_sure(self) -> bool:
        best = self.best()
        return self._is_settled() or (best is not None and best.confidence >= SURE)

    def search_again(self) -> Answer | None:
        """Ask with a name in place of a role, or the reverse. The answer quotes both facts."""
        if self.is_sure():
            return None
        joined = next(self._joined(self._question, self._pages, MOST_JOINED), None)
        return self._offer(Way.RULES, joined)

    def read_further(self) -> Answer | None:
        return self._read_up_to(READ_AT_MOST)

    def nearest_notes(self) -> list[Memory]:
        """The best passage of each."""
        nearest: dict[str, Memory] = {}
        for page in self._pages[:_LAID_OUT]:
            memory = page.memory
            if memory.kind is MemoryKind.PASSAGE and self._coverage(page) >= _NEAR / 2:
                nearest.setdefault(memory.origin, memory)
        return list(nearest.values())[:NEAREST_NOTES]

    def _is_settled(self) -> bool:
        """The rules have an answer in the user's own words, or one worked out from several."""
        ruled = self._drafts.get(Way.RULES)
        return ruled is not None and (ruled.is_derived or ruled.sources[0].kind is MemoryKind.TOLD)

    def _offer(self, way: Way, answer: Answer | None) -> Answer | None:
        """It is returned if it is believed, and is the best so far of its way."""
        known = self._drafts.get(way)
        if answer is None or (known and known.confidence >= answer.confidence):
            return None
        self._drafts[way] = answer
        return answer if answer.confidence >= BELIEVED else None

    def _by_rules(self, question: Question, pages: Sequence[Page]) -> Answer | None:
        meanings = self._meanings if question is self._question else self._meanings_of(question)
        quotes, strength = best_sentences(question, pages, meanings)
        if not quotes:
            return None
        is_told = quotes[0].source.kind is MemoryKind.TOLD
        confidence = 1.0 if is_told else _confidence_in_a_note(strength)
        return self._as_of_now(question, Answer(quotes[0].dated_short(), quotes, confidence))

    def _checked(self, ruled: Answer) -> Answer:
        """Where the reader has seen the page and disagrees, only a terse and exact line stands."""
        source, question = ruled.sources[0], self._question
        if self._is_settled() or source.id not in self._read:
            return ruled
        if (
            (read := self._read[source.id])
            and read.agrees_with(ruled)
            and read.confidence >= BELIEVED / 2
        ):
            return ruled
        is_in_prose = any(
            each.text in ruled.quotes[0].text and len(each.block.text.split()) > _TERSE
            for each in self._parsed[source.id].statements
        )
        is_vague = len(question.cues) < 2 and question.shape in (Shape.ANY, Shape.AMOUNT)
        is_vague |= not reading.coverage(question, ruled.quotes[0].text)  # only its headings match
        is_exact = ruled.confidence >= _confidence_in_a_note(ALIKE)
        return ruled if is_exact and not (is_in_prose or is_vague) else replace(ruled, confidence=0)

    def _read_up_to(self, most: int) -> Answer | None:
        found = None
        for page in self._to_read[len(self._read) : most]:
            if self._is_settled() or (self._read and self.is_sure()):
                break
            is_first = page is self._to_read[0] and page in self._pages[:_AS_FIRST]
            try:
                answer = reading.answer_by_reading(
                    self._question, page, self._find, self._meanings, is_first=is_first
                )
            except reading.NoReaderError:
                break
            self._read[page.memory.id] = answer
            if answer and answer.confidence >= BELIEVED:
                found = self._offer(Way.READER, self._as_of_now(self._question, answer)) or found
        return found

    @cached_property
    def _to_read(self) -> list[Page]:
        """In order of recall, but the page that the rules chose comes no later than second."""
        if self._question.wants_all:
            return []
        pages = [
            page
            for page in self._pages[:_LAID_OUT]
            if reading.is_for_the_reader(page.memory)
            if self._coverage(page) >= (_NEAR if page is not self._pages[0] else _NEAR / 3)
        ]
        ruled = self._drafts.get(Way.RULES)
        if ruled and ruled.sources[0].kind is MemoryKind.PASSAGE:
            pages.insert(1, self._parsed[ruled.sources[0].id])
        return list(dict.fromkeys(pages))

    def _coverage(self, page: Page) -> float:
        return reading.coverage(self._question, reading.wording_of(page))

    def _joined(self, question: Question, pages: Sequence[Page], depth: int) -> Iterator[Answer]:
        for text, role, link in list(rewordings(question.text, pages))[:_REWORDINGS]:
            who = understand(f"Who is {role}?", self._now)
            if self._as_of_now(who, Answer.of(link, 1.0)).is_derived:
                continue  # it no longer holds
            reworded = understand(text, self._now)
            found = self._pages_of(self._memories.search(_query(reworded, text), RECALLED))
            found = [
                page for page in found if page.memory != link.source or len(page.statements) > 1
            ]
            direct = self._by_rules(reworded, found)
            further = self._joined(reworded, found, depth - 1) if depth > 1 else iter(())
            if answer := direct or next(further, None):
                quotes = [*answer.quotes, link]
                yield replace(answer, quotes=quotes, is_history=False, is_derived=True)

    def _as_of_now(self, question: Question, answer: Answer) -> Answer:
        sequels = Sequels(question, self._memories, self.recalled, self._pages_of)
        return as_of_now(question, answer, sequels, self._meanings)

    def _pages_of(self, memories: Sequence[Memory]) -> list[Page]:
        return [
            self._parsed.setdefault(memory.id, Page(memory))
            for memory in memories
            if self._allows(memory)
        ]

    def _meanings_of(self, question: Question) -> Meanings | None:
        encoder = self._memories.vectors.encoder
        return Meanings(encoder, question.text) if encoder else None


def _confidence_in_a_note(strength: float) -> float:
    """Among a note's many sentences, one may have all of a question's words by chance."""
    return BELIEVED + strength / 5


def _query(question: Question, text: str) -> str:
    """What is to happen today was told on another day, so recall must not favour this one."""
    if question.days and question.days.is_relative and not question.is_past:
        undated = text.replace(question.days.phrase, "")
        text = undated if query_terms(undated) else text
    implying = english().implying({cue.key for cue in question.cues})
    return " ".join([text, *sorted(implying)]) if question.shape is Shape.PLACE else text
