"""Facts in time: which of the sentences that answer a question still hold.

A fact's span opens when it is said, and closes with the last statement that ends or changes it.
Spans are worked out when a question is asked, so forgetting a correction opens the old one again.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.answers import MOST_QUOTES
from orrin.memory.answering.bearing import Effect, Fact, Sequel
from orrin.memory.answering.changes import Force, change_in, clauses
from orrin.memory.answering.facts import theme_of
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.look_alikes import fits_better
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.questions import Question
from orrin.memory.answering.quotes import Answer, Quote
from orrin.memory.answering.short_answers import short_answer
from orrin.memory.answering.tokens import keys_of, tokens_of
from orrin.values import origins
from orrin.values.memories import MemoryKind

ENDED = "That has ended."
MAY_HAVE_CHANGED = "This may have changed."

Sequels = Callable[[Quote], Sequence[Sequel]]
_Closing = tuple[Quote, Effect]
_Span = tuple[Fact, _Closing | None]


def as_of_now(
    question: Question,
    answer: Answer,
    sequels: Sequels,
    meanings: Meanings | None,
) -> Answer:
    """`answer` quotes sentences that answer equally well, the one with most authority first."""
    if question.wants_history:
        return replace(answer, quotes=answer.quotes[: MOST_QUOTES if question.wants_all else 1])
    facts = [Fact(question, quote, meanings) for quote in answer.quotes]
    endings = [fact for fact in facts if _tells_of_an_ending(question, fact.quote)]
    stated = [fact for fact in facts if fact not in endings]
    spans = _spans(stated, sequels)
    ended = [span for span in spans if span[1] and span[1][1] is Effect.ENDS]
    unended = [span for span in spans if span not in ended]
    if question.wants_all:
        quotes = [closing[0] if closing else fact.quote for fact, closing in unended + ended]
        quotes = list(dict.fromkeys(quotes or [fact.quote for fact in endings]))
        return replace(answer, lead="", quotes=quotes[:MOST_QUOTES])
    if not spans:
        return replace(answer, lead="", quotes=[endings[0].quote])
    first, closing = (unended or spans)[0]
    if closing is None:
        return _with_endings(_with_rivals(question, unended, answer), ended)
    quote, effect = closing
    if effect is Effect.ENDS and any(fact.quote.source == quote.source for fact in endings):
        return Answer(ENDED, [quote], answer.confidence, is_derived=True)
    if effect is Effect.CHANGES:
        lead = (
            replace(quote, short=_new_value(question, first, quote)).dated_short()
            or MAY_HAVE_CHANGED
        )
    else:
        lead = ENDED if effect is Effect.ENDS else MAY_HAVE_CHANGED
    if question.is_past and effect is not Effect.CHANGES:
        lead = first.quote.dated_short()  # it was so, whatever has come of it
    return Answer(lead, [quote, first.quote], answer.confidence, is_history=True, is_derived=True)


def _spans(facts: Sequence[Fact], sequels: Sequels) -> list[_Span]:
    """The latest are settled first, since a like fact that has itself ended changes no other."""
    closings: dict[Fact, _Closing | None] = {}
    gone: set[Quote] = set()
    for fact in sorted(facts, key=lambda each: each.quote.order, reverse=True):
        own = [
            sequel
            for sequel in sequels(fact.quote)
            if not any(_is_the_same(sequel.quote, quote) for quote in gone)
            if not any(_is_meant_instead(other, fact, sequel) for other in facts)
        ]
        closings[fact] = closing = _closing(fact, own)
        if closing and closing[1] is Effect.ENDS and not change_in(fact.quote.text).is_marked:
            gone.add(fact.quote)
    return [(fact, closings[fact]) for fact in facts]


def _is_the_same(one: Quote, other: Quote) -> bool:
    return (one.source, one.text) == (other.source, other.text)


def _is_meant_instead(other: Fact, fact: Fact, sequel: Sequel) -> bool:
    """The statement ends the other fact, by a word that sets the two apart."""
    if other.quote.order >= sequel.quote.order or fact.value <= other.keys:
        return False
    change = change_in(sequel.quote.text)
    if change.force < Force.MAY_END or change.is_marked or sequel.is_reply:
        return False
    return fits_better(change, other.keys, fact.keys) and other.effect_of(sequel) is not None


def _closing(fact: Fact, sequels: Sequence[Sequel]) -> _Closing | None:
    """The latest that bears on it. A mere doubt hides nothing plainer."""
    doubt = None
    for sequel in sorted(sequels, key=lambda each: each.quote.order, reverse=True):
        if (effect := fact.effect_of(sequel)) is Effect.CASTS_DOUBT:
            doubt = doubt or (sequel.quote, effect)
        elif effect:
            return sequel.quote, effect
    return doubt


def _with_endings(answer: Answer, ended: Sequence[_Span]) -> Answer:
    """What holds is followed by any later word that a like fact has ended."""
    later = [end[0] for _, end in ended if end and end[0].order > answer.quotes[0].order]
    if not later or answer.is_derived:
        return answer
    quotes = list(dict.fromkeys([*answer.quotes, *later]))
    return replace(answer, quotes=quotes[:MOST_QUOTES], is_derived=True)


def _tells_of_an_ending(question: Question, quote: Quote) -> bool:
    """To a question that is not about one."""
    if quote.source.kind is not MemoryKind.TOLD or question.is_past:
        return False
    if any(cue.key in english().endings for cue in question.cues) or question.shape is Shape.REASON:
        return False
    return change_in(quote.text).force is Force.ENDS and len(clauses(quote.text)) == 1


def _new_value(question: Question, old: Fact, quote: Quote) -> str:
    """Empty unless the later statement is plain about it."""
    change, text = change_in(quote.text), quote.text
    if change.is_bare and change.topic:
        start = text.lower().find(change.topic[0].word)
        return text[start:].rstrip(".!") if len(change.topic) < 4 and start >= 0 else ""
    if theme_of(text) is None:
        if change.force is not Force.CHANGES or question.shape in (Shape.ANY, Shape.PERSON):
            return ""
        text = re.split(r"[,;:] | to (?=\S)", text)[-1]
    short = short_answer(question, text)
    is_new = not keys_of(tokens_of(short)).isdisjoint({t.key for t in change.topic} - old.value)
    return short if is_new and len(short.split()) <= 4 else ""


def _with_rivals(question: Question, spans: Sequence[_Span], answer: Answer) -> Answer:
    """Where nothing says that the later of two values ends the earlier, both are shown."""
    (latest, _), *others = spans
    lead = answer.lead if latest.quote == answer.quotes[0] else latest.quote.dated_short()
    for fact, closing in others:
        rival = closing[0] if closing else fact.quote
        if rival.source != latest.quote.source and _is_at_odds(question, latest, fact):
            is_earlier = rival.order < latest.quote.order
            quotes = [latest.quote, rival]
            return Answer(lead, quotes, answer.confidence, is_history=is_earlier, is_derived=True)
    return replace(answer, lead=lead, quotes=[latest.quote])


def _is_at_odds(question: Question, latest: Fact, other: Fact) -> bool:
    sources = latest.quote.source, other.quote.source
    if sources[0] == sources[1] or any(each.kind is MemoryKind.OBSERVATION for each in sources):
        return False
    if latest.value <= other.value or other.value <= latest.value:
        return False
    if origins.is_client(sources[1].origin):
        return True
    if not (latest.has_every_cue() and other.has_every_cue()):
        return False
    if question.is_past:
        return False
    if all(each.kind is MemoryKind.PASSAGE for each in sources):
        theme = theme_of(latest.quote.text)
        return bool(theme) and theme == theme_of(other.quote.text)
    return True
