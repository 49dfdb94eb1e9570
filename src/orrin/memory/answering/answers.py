"""Finds the sentences that answer a question, and says where they are from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from orrin.base.text.display import shorten
from orrin.base.text.words import sentences, terms, words
from orrin.memory.answering.matching import Match
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.questions import Question
from orrin.memory.encoder import Encoder
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

MOST_QUOTES = 3
LONGEST_QUOTE = 400
_WEIGHED = 4
"""Sentences whose words are put to the encoder, which bounds the time that an answer takes."""
_MOST_SENTENCES = 40
_SHORT_REPLY = 6
"""So few words after a question lean on it, as "Under the stairs." does."""
_REFLOWED = (".html", ".htm", ".xhtml", ".docx", ".eml")
"""The lines of their passages are not the lines of the file."""
_AS_GOOD = 0.051
_MARKER = re.compile(r"^(?:(?:[-*+>]|#+|//+)\s+)+")
"""Of a list, a quotation or a comment. The space tells it from "-18 degrees" and "/etc/hosts"."""
_BOLD = re.compile(r"(?<![\w*])\*\*(\w[^*\n]*)\*\*(?![\w*])")
_CARRIES_ON = re.compile(r"(?i)(?:it|its|he|his|she|her|they|their|this|that)\b")


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    source: Memory

    def __str__(self) -> str:
        text = _BOLD.sub(r"\1", _MARKER.sub("", self.text))
        return f"“{shorten(text, LONGEST_QUOTE)}” ({self._citation()})"

    def _citation(self) -> str:
        source = self.source
        if source.origin == origins.USER:
            parts = [f"{source.speaker} said" if source.speaker else "you told me"]
        elif origins.is_client(source.origin):
            parts = [f"noted by {origins.label(source.origin)}"]
        else:
            parts = [origins.label(source.origin)]
        if source.page:
            parts.append(f"page {source.page}")
        elif source.line and PurePath(source.origin).suffix.lower() not in _REFLOWED:
            start = source.text.find(next(iter(sentences(self.text)), ""))
            above = source.text[: max(start, 0)].count("\n")
            parts.append(f"line {source.line + above}")
        elif source.line:
            parts.append(f"from line {source.line}")
        parts.append(f"{source.time:%Y-%m-%d}")
        return ", ".join(parts) + ("; since replaced" if source.replaced else "")


_Candidate = tuple[float, Match, Quote]


def find_answer(
    question: Question, memories: Sequence[Memory], encoder: Encoder | None
) -> list[Quote]:
    """Nothing, if none of the memories answers it. They are in order of relevance."""
    candidates = [(m.promise, m, quote) for m, quote in _matches(question, memories)]
    candidates.sort(key=lambda each: (each[2].source.replaced != question.wants_history, -each[0]))
    candidates = _with_room_for_others(candidates)
    meanings = Meanings(encoder, question.text) if encoder else None
    found = [
        (strength, quote)
        for promise, match, quote in [each for each in candidates if each[0]][:_WEIGHED]
        if (strength := match.strength(meanings)) > 0
    ]
    found = [each for each in found if each[1].source.replaced == question.wants_history] or found
    best = max((strength for strength, _ in found), default=0.0)
    equals = [quote for strength, quote in found if strength > best - _AS_GOOD]
    if question.wants_all:
        apart = [
            q
            for q in equals
            if not any(o != q and q.text in o.text and o.source == q.source for o in equals)
        ]
        return apart[:MOST_QUOTES]
    if not equals:
        return []
    quotes = [max(_less_outdated(equals), key=_authority)]
    if origins.is_client(quotes[0].source.origin):  # however well worded, it hides nothing
        quotes[:0] = [q for _, q in found if q.source.origin == origins.USER][:1]
    return [q if question.wants_history else _brought_up_to_date(q, memories) for q in quotes]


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


def _less_outdated(equals: Sequence[Quote]) -> list[Quote]:
    """Of what was said once in conversation, the last. A clock set back leaves dates no guide."""
    said = [
        quote.source.id
        for quote in equals
        if quote.source.origin == origins.USER
        and quote.source.decision
        and quote.source.repeats == 1
    ]
    outdated = set(said) - {max(said, default=0)}
    return [quote for quote in equals if quote.source.id not in outdated]


def _authority(quote: Quote) -> tuple[bool, bool, int, float]:
    """Of equal answers the latest holds; on one day, the user's word does over a document's.

    A client's note holds only over what was observed.
    """
    source = quote.source
    is_told = source.kind is MemoryKind.TOLD
    order = source.time.timestamp() + 1e-6 * source.id if is_told else 0.0
    is_stated = source.kind is not MemoryKind.OBSERVATION
    return is_stated, not origins.is_client(source.origin), source.time.toordinal(), order


def _matches(question: Question, memories: Sequence[Memory]) -> Iterator[tuple[Match, Quote]]:
    period = question.period
    for memory in memories if question.cues else ():
        is_passage = memory.kind is MemoryKind.PASSAGE
        file = PurePath(origins.label(memory.origin)).stem if is_passage else None
        context = " ".join(filter(None, (memory.speaker, memory.title, file)))
        found = _worth_reading(memory.text, question)
        is_mail = is_passage and memory.origin.lower().endswith(".eml")
        is_dated = bool(period and period.start <= memory.time <= period.end)
        for sentence, setting, quoted in _in_their_settings(found, memory.title or ""):
            if is_mail and _is_of_its_writer(sentence, question):
                continue
            match = Match(question, sentence[: 2 * LONGEST_QUOTE], f"{context} {setting}", is_dated)
            yield match, Quote(quoted, memory)


def _is_of_its_writer(sentence: str, question: Question) -> bool:
    """In someone's mail, "I live in Hull" does not say where the asker lives."""
    said = set(words(sentence))
    speaks_of_self = not said.isdisjoint({"i", "my"}) and said.isdisjoint({"you", "your"})
    return speaks_of_self and not {"i", "my"}.isdisjoint(words(question.text))


def _worth_reading(text: str, question: Question) -> list[str]:
    """Of a very long text, only the sentences that share most with the question."""
    found = sentences(text)
    if len(found) <= _MOST_SENTENCES:
        return found
    keys = {cue.key for cue in question.cues}
    return sorted(found, key=lambda each: -len(keys.intersection(terms(each))))[:_MOST_SENTENCES]


def _in_their_settings(found: Sequence[str], title: str) -> Iterator[tuple[str, str, str]]:
    """Each statement, the words around it that it rests on, and what to quote for it."""
    before = ""
    columns = title if " | " in title else ""  # the rest of a table that was cut
    for sentence in found:
        columns = (columns or sentence) if " | " in sentence or sentence[0] == "|" else ""
        if not sentence.endswith(("?", "\uff1f")):
            yield sentence, columns, sentence
            if before and _CARRIES_ON.match(sentence):
                yield sentence, _subject(before), f"{before} {sentence}"
            elif before.endswith("?") and len(sentence.split()) <= _SHORT_REPLY:
                yield sentence, before, f"{before} {sentence}"
        before = sentence if len(sentence) < LONGEST_QUOTE / 2 else ""


def _subject(sentence: str) -> str:
    """Enough of its start to hold what a pronoun after it stands for."""
    return " ".join(sentence.split()[:6])
