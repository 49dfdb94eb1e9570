"""Answers by rule: the sentences that account for every part of a question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orrin.base.text.words import terms
from orrin.memory.answering.blocks import Form
from orrin.memory.answering.matching import Match
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.pages import Page, Statement
from orrin.memory.answering.questions import Question
from orrin.memory.answering.quotes import LONGEST_QUOTE, Quote
from orrin.memory.answering.short_answers import short_answer
from orrin.memory.encoder import Encoder
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

MOST_QUOTES = 3
_WEIGHED = 4
"""Sentences whose words are put to the encoder, which bounds the time that an answer takes."""
_MOST_ALIKE = 12
"""Told facts that match equally. Those that have ended must not crowd out one that holds."""
_MOST_SENTENCES = 40
_AS_GOOD = 0.051
_TICKED = 0.15
"""What counts against an item that is done, so that an open one comes first."""

_Candidate = tuple[float, Match, Quote]


def find_answer(
    question: Question, memories: Sequence[Memory], encoder: Encoder | None
) -> list[Quote]:
    """Nothing, if none of the memories answers it. They are in order of relevance."""
    meanings = Meanings(encoder, question.text) if encoder else None
    quotes, _ = best_sentences(question, list(map(Page, memories)), meanings)
    return quotes[: MOST_QUOTES if question.wants_all else 1]


def best_sentences(
    question: Question, pages: Sequence[Page], meanings: Meanings | None
) -> tuple[list[Quote], float]:
    """Those that answer equally well, the one with most authority first; and how well, up to 1."""
    candidates = list(_candidates(question, pages))
    candidates.sort(key=lambda each: (each[2].source.replaced != question.wants_history, -each[0]))
    found = [
        (strength - (match.promise - promise), quote)
        for promise, match, quote in _worth_weighing(candidates)
        if (strength := match.strength(meanings)) > 0
    ]
    found = [each for each in found if each[1].source.replaced == question.wants_history] or found
    best = max((strength for strength, _ in found), default=0.0)
    equals = [quote for strength, quote in found if strength > best - _AS_GOOD]
    equals = [
        quote
        for quote in equals
        if not any(o != quote and quote.text in o.text and o.source == quote.source for o in equals)
    ]
    equals = sorted(equals, key=lambda quote: _authority(quote, equals), reverse=True)
    if equals and origins.is_client(equals[0].source.origin):  # however apt, it hides nothing
        equals[:0] = [quote for _, quote in found if quote.source.origin == origins.USER][:1]
    if equals and equals[0].source.kind is MemoryKind.PASSAGE:  # it may contradict what was told
        told = (quote for _, quote in found if quote.source.origin == origins.USER)
        equals += [quote for quote in told if quote.order < equals[0].order][:1]
    if not question.wants_history:
        equals = [_brought_up_to_date(quote, [page.memory for page in pages]) for quote in equals]
    return [replace(q, short=short_answer(question, q.short)) for q in dict.fromkeys(equals)], best


def _worth_weighing(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    ranked = _with_room_for_others(candidates)[:_MOST_ALIKE]
    return ranked[:_WEIGHED] + [
        (promise, match, quote)
        for promise, match, quote in ranked[_WEIGHED:]
        if promise == ranked[0][0] and quote.source.origin == origins.USER
    ]


def _with_room_for_others(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """Clients' notes get only some of the places, so that many of them crowd nothing out."""
    noted = [n for n, each in enumerate(candidates) if origins.is_client(each[2].source.origin)]
    surplus = set(noted[_WEIGHED // 2 :])
    ranked = sorted(enumerate(candidates), key=lambda each: each[0] in surplus)
    return [candidate for _, candidate in ranked]


def _brought_up_to_date(quote: Quote, memories: Sequence[Memory]) -> Quote:
    """A fact that replaced this one is the answer, however it is worded, if recall put it first."""
    source = quote.source
    ahead = memories[: memories.index(source)] if source.replaced else ()
    successors = (m for m in ahead if m.theme == source.theme and not m.replaced)
    return next((Quote(memory.text, memory) for memory in successors), quote)


def _authority(quote: Quote, equals: Sequence[Quote]) -> tuple[bool, bool, bool, float, int]:
    """The latest holds, but a client's note only over what was observed.

    Of what was said once in conversation it is the last, since a clock may have been set back.
    """
    source = quote.source
    said = [
        each.source.id
        for each in equals
        if each.source.origin == origins.USER and each.source.decision and each.source.repeats == 1
    ]
    is_outdated = source.id in said and source.id != max(said)
    is_stated = source.kind is not MemoryKind.OBSERVATION
    has_told = any(each.source.kind is MemoryKind.TOLD for each in equals)
    time, id_ = quote.order if has_told else (source.time.toordinal(), 0)  # or recall's order
    return is_stated, not origins.is_client(source.origin), not is_outdated, time, id_


def _candidates(question: Question, pages: Sequence[Page]) -> Iterator[_Candidate]:
    """Each quote has as its short answer, so far, the whole sentence that matched."""
    for page in pages if question.cues else ():
        for statement, setting, quoted in _in_their_settings(most_to_the_point(page, question)):
            sentence = statement.text[: 2 * LONGEST_QUOTE]
            match = Match(question, sentence, f"{page.context} {setting}", page.memory)
            if match.promise:
                is_ticked = statement.block.is_done and not question.is_past
                is_prose = statement.block.form is not Form.ROW
                quote = Quote(quoted, page.memory, statement.line, sentence * is_prose)
                yield match.promise - _TICKED * is_ticked, match, quote


def most_to_the_point(page: Page, question: Question) -> list[Statement]:
    """Of a very long text, only the sentences that share most with the question."""
    found = [each for each in page.statements if each.block.form is not Form.CODE]
    if len(found) <= _MOST_SENTENCES:
        return found
    keys = {cue.key for cue in question.cues}
    found.sort(key=lambda each: -len(keys.intersection(terms(each.text))))
    return found[:_MOST_SENTENCES]


def _in_their_settings(found: Sequence[Statement]) -> Iterator[tuple[Statement, str, str]]:
    """Each statement, the words around it that it rests on, and what to quote for it."""
    before = ""
    for each in found:
        if not (each.is_question or each.text.endswith(":")):
            yield each, " ".join(each.block.columns), each.text
            if each.lead_in and each.block.form is Form.ITEM:
                yield each, each.lead_in, f"{each.lead_in} {each.text}"
            elif before and each.carries_on:
                yield each, _subject(before), f"{before} {each.text}"
        before = each.text if len(each.text) < LONGEST_QUOTE / 2 else ""


def _subject(sentence: str) -> str:
    """Enough of its start to hold what a pronoun after it stands for."""
    return " ".join(sentence.split()[:6])
