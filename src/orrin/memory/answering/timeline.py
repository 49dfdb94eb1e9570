"""Facts in time: which of the sentences that answer a question still hold.

A fact's span opens when it is said, and closes with the last statement that ends or changes it.
Spans are worked out when a question is asked, so forgetting a correction opens the old one again.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.answers import MOST_QUOTES
from orrin.memory.answering.bearing import Effect, effect_on
from orrin.memory.answering.changes import Force, change_in, clauses
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.comparison import Fact, signals_change
from orrin.memory.answering.facts import theme_of
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.look_alikes import fits_better
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.new_values import has_another_value
from orrin.memory.answering.questions import Question
from orrin.memory.answering.quotes import LONGEST_QUOTE, Answer, Quote
from orrin.memory.answering.sequels import Sequel, Sequels
from orrin.memory.answering.short_answers import short_answer
from orrin.memory.answering.tokens import keys_of, tokens_of
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

ENDED = "That has ended."
MAY_HAVE_CHANGED = "This may have changed."


@dataclass(frozen=True)
class _Span:
    fact: Fact
    effects: dict[Quote, Effect]
    """Of the statements that bear on it, the latest first."""

    @property
    def closings(self) -> list[Quote]:
        """Those that may have closed it. Mere doubts do not crowd out a plain word."""
        found = [quote for quote, effect in self.effects.items() if effect is not Effect.ADDS]
        plain = [quote for quote in found if self.effects[quote] is not Effect.CASTS_DOUBT][:1]
        doubts = found[: found.index(plain[0])] if plain else found
        return [*doubts[: MOST_QUOTES - len(plain)], *plain]

    @property
    def effect(self) -> Effect | None:
        """That of the last word on it. A doubt undoes an ending only if it tells of a change."""
        closings = self.closings
        for quote in closings:
            if quote == closings[-1] or signals_change(quote.text, change_in(quote.text)):
                return self.effects[quote]
        return None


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
    if question.is_yes_or_no:  # "I have a piano" answers better than "I had the piano tuned"
        facts.sort(key=lambda fact: bool(fact.value))
    endings = [fact.quote for fact in facts if _tells_of_an_ending(question, fact.quote)]
    spans = _spans([fact for fact in facts if fact.quote not in endings], sequels)
    if not spans:
        return replace(answer, lead="", quotes=endings[: MOST_QUOTES if question.wants_all else 1])
    if question.wants_all:
        return _listed(spans, answer)
    held = [span for span in spans if span.effect in (None, Effect.CHANGES)]
    first = (held or [span for span in spans if span.effect is not Effect.ENDS] or spans)[0]
    if first.closings:
        return _closed(first, answer, endings)
    ruled = _with_rivals(question, held, answer)
    return _with_later_words(ruled, first, [span for span in spans if span is not first])


def _spans(facts: Sequence[Fact], sequels: Sequels) -> list[_Span]:
    """The latest are settled first, since a like fact that has itself ended changes no other."""
    spans: dict[Fact, _Span] = {}
    gone: set[tuple[Memory, str]] = set()
    for fact in sorted(facts, key=lambda each: each.quote.order, reverse=True):
        own = [
            sequel
            for sequel in sequels(fact.quote)
            if (sequel.quote.source, sequel.quote.text) not in gone
            if not any(_is_meant_instead(other, fact, sequel) for other in facts)
        ]
        own.sort(key=lambda each: each.quote.order, reverse=True)
        effects = {each.quote: effect for each in own if (effect := effect_on(fact, each))}
        spans[fact] = span = _Span(fact, effects)
        is_over = span.effect in (Effect.ENDS, Effect.CASTS_DOUBT)
        if is_over and change_in(fact.quote.text).force is Force.NONE:
            gone.add((fact.quote.source, fact.quote.text))
    # "I pawned the gold watch" has the words of "What watch do I have?", but is no such fact.
    doubts = {
        (quote.source, quote.text)
        for span in spans.values()
        for quote, effect in span.effects.items()
        if effect in (Effect.CASTS_DOUBT, Effect.ADDS) and change_in(quote.text).force
    }
    return [spans[each] for each in facts if (each.quote.source, each.quote.text) not in doubts]


def _is_meant_instead(other: Fact, fact: Fact, sequel: Sequel) -> bool:
    """The statement is about the other fact, by a word that sets the two apart."""
    if other.quote.order >= sequel.quote.order or fact.value <= other.keys:
        return False
    change = change_in(sequel.quote.text)
    if change.is_marked or sequel.is_reply or not fits_better(change, other.keys, fact.keys):
        return False
    return effect_on(other, sequel) is not None


def _listed(spans: Sequence[_Span], answer: Answer) -> Answer:
    """What holds comes first, and a fact that is in doubt comes after the doubt."""
    quotes: list[Quote] = []
    for span in sorted(spans, key=lambda each: (each.effect is Effect.ENDS, bool(each.closings))):
        if len(quotes) < MOST_QUOTES:
            is_gone = span.effect in (Effect.ENDS, Effect.CHANGES)
            quotes += span.closings if is_gone else [*span.closings, span.fact.quote]
    is_derived = any(span.closings for span in spans)
    return replace(answer, lead="", quotes=_distinct(quotes), is_derived=is_derived)


def _closed(span: _Span, answer: Answer, endings: Sequence[Quote]) -> Answer:
    """The later words and then the fact, with the plainest lead that they bear out."""
    fact, closings, lead = span.fact, span.closings, MAY_HAVE_CHANGED
    shown = _distinct([_with_what_follows(quote) for quote in closings])
    if span.effect is Effect.ENDS and not _names_a_successor(fact, closings[-1]):
        lead = ENDED
        if [quote.source for quote in closings] == [quote.source for quote in endings[:1]]:
            return Answer(lead, shown, answer.confidence, is_derived=True)
    if span.effect is Effect.CHANGES:
        value = _new_value(fact.question, fact, closings[-1])
        lead = replace(closings[-1], short=value).dated_short() or lead
    elif fact.question.is_past and not change_in(closings[0].text).corrects:
        lead = fact.quote.dated_short()  # it was so, whatever has come of it
    return Answer(lead, [*shown, fact.quote], answer.confidence, is_history=True, is_derived=True)


def _with_what_follows(quote: Quote) -> Quote:
    """A short message is quoted whole, since its next sentence may have the new value."""
    source = quote.source
    is_short = source.kind is MemoryKind.TOLD and len(source.text) <= LONGEST_QUOTE / 2
    return Quote(source.text, source, 0) if is_short else quote


def _names_a_successor(fact: Fact, ending: Quote) -> bool:
    """As "Ashton Hall fell through. We've booked The Old Barn" does."""
    rest = _with_what_follows(ending).text.partition(ending.text)[2].strip()
    later = Claim(rest, fact.question)
    return bool(later.tokens) and has_another_value(
        fact.claim, later, fact.question, is_marked=True
    )


def _with_later_words(answer: Answer, own: _Span, others: Sequence[_Span]) -> Answer:
    """What holds is followed by any word that a like fact has ended, and by the last remark."""
    closings = (span.closings[0] for span in others if span.closings and not answer.is_derived)
    later = [quote for quote in closings if quote.order > own.fact.quote.order]
    quoted = (span for span in (own, *others) if span.fact.quote in answer.quotes)
    afterword = next((quote for span in quoted for quote in span.effects), None)
    quotes = _distinct([*answer.quotes, *later[: MOST_QUOTES - 1], *filter(None, [afterword])])
    return replace(answer, quotes=quotes, afterword=afterword, is_derived=len(quotes) > 1)


def _distinct(quotes: Sequence[Quote]) -> list[Quote]:
    return list({(quote.source, quote.text): quote for quote in quotes}.values())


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
    latest, others = spans[0].fact, spans[1:]
    lead = answer.lead if latest.quote == answer.quotes[0] else latest.quote.dated_short()
    for span in others:
        fact = span.fact
        rival = next(iter(span.closings), fact.quote)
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
    is_across = sources[0].kind is not sources[1].kind  # a note seldom has the user's own verb
    if not all(each.has_every_cue(but_verbs=is_across) for each in (latest, other)):
        return False
    if question.is_past:
        return False
    if all(each.kind is MemoryKind.PASSAGE for each in sources):
        theme = theme_of(latest.quote.text)
        return bool(theme) and theme == theme_of(other.quote.text)
    return True
