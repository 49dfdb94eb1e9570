"""Facts in time: which of the sentences that answer a question still hold.

A fact has a subject (what the question names), a value (what the sentence adds) and a span, which
opens when it is said and closes with the next statement that ends or changes it. Spans are worked
out when a question is asked, so that forgetting a correction opens the old fact's span again.
"""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from orrin.memory.answering.answer_types import TIMES, Shape
from orrin.memory.answering.answers import MOST_QUOTES
from orrin.memory.answering.changes import Change, Force, change_in, is_a_deed_of_change
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.facts import subject_of, theme_of
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.questions import Cue, Question, Role
from orrin.memory.answering.quotes import Answer, Quote
from orrin.memory.answering.short_answers import short_answer
from orrin.memory.answering.tokens import FIRST_PERSON, Token, keys_of, tokens_of
from orrin.values import origins
from orrin.values.memories import MemoryKind

ENDED = "That has ended."
MAY_HAVE_CHANGED = "This may have changed."

_SAME_MATTER = 0.5
"""The cosine from which two statements that share no word may be about one thing."""
_SECOND_CLAUSE = re.compile(r"(?i)[,;] (?!\d)|\b(?:and (?!(?-i:[A-Z]))|but |instead|for an? )")
_UNIT = re.compile(r"\d ?([a-z]+)")
_COUNTED = (Shape.CLOCK, Shape.MONEY, Shape.AMOUNT, Shape.AGE, Shape.CODE, Shape.TEMPERATURE)
_SPEAKER = FIRST_PERSON | {"my", "our"}


class Effect(Enum):
    ENDS = auto()
    MAY_END = auto()
    CHANGES = auto()


@dataclass(frozen=True, slots=True)
class Sequel:
    """A statement that was made after a fact."""

    quote: Quote
    is_reply: bool = False
    """It named nothing, and came straight after the fact was told or quoted."""


Sequels = Callable[[Quote], Sequence[Sequel]]


class Fact:
    def __init__(self, question: Question, quote: Quote, meanings: Meanings | None) -> None:
        self.quote = quote
        self._question = question
        self._meanings = meanings
        self._claim = Claim(quote.text, question)
        self._keys = keys_of(self._claim.tokens)
        self._lexicon = english()

    @cached_property
    def value(self) -> set[str]:
        """The keys of what it adds to the question."""
        return {token.key for token in self._claim.news} - self._lexicon.light

    def has_every_cue(self) -> bool:
        cues = (cue for cue in self._question.cues if cue.key not in self._lexicon.light)
        keys = self._keys | keys_of(tokens_of(self.quote.source.title or ""))
        return all(self._holds(keys, cue) for cue in cues if cue.key not in self._lexicon.named)

    def closed_by(self, sequels: Sequence[Sequel]) -> tuple[Quote, Effect] | None:
        """The latest of the sequels that bears on it."""
        for sequel in sorted(sequels, key=lambda each: each.quote.order, reverse=True):
            if effect := self.effect_of(sequel):
                return sequel.quote, effect
        return None

    def effect_of(self, sequel: Sequel) -> Effect | None:
        change, later = change_in(sequel.quote.text), Claim(sequel.quote.text, self._question)
        keys = keys_of(later.tokens)
        if not change.force or not (sequel.is_reply or self._is_of_the_same(later, keys)):
            return None
        is_undone = not change.undoes.isdisjoint(self._keys | self._asked)
        is_named = self._has_subject(keys) or self._has_value(keys, change)
        is_named |= change.force is Force.ENDS and self._is_all_it_names(change)
        is_meant = sequel.is_reply or is_named or (is_undone and self._shares_parties(change))
        is_written = sequel.quote.source.kind is MemoryKind.PASSAGE
        if is_written and not (is_named and change.force in (Force.CHANGES, Force.ENDS)):
            return None
        if change.force >= Force.MAY_END and is_meant and self._is_what_ends(change, is_undone):
            has_more = bool(_SECOND_CLAUSE.search(later.text)) and self._has_new_value(later)
            is_sure = change.force is Force.ENDS and not has_more and not self._strangers(change)
            return Effect.ENDS if is_sure else Effect.MAY_END
        if change.force is Force.ENDS and not _SECOND_CLAUSE.search(later.text):
            return None  # something else has ended
        if self._has_new_value(later) and (is_meant or self._is_near(later, change)):
            return Effect.CHANGES
        is_lost = change.force <= Force.CHANGES and self._has_value(keys, change)
        return Effect.MAY_END if is_lost and not self._strangers(change, verbs_too=False) else None

    @cached_property
    def _asked(self) -> set[str]:
        return {key for cue in self._question.cues for key in self._alike(cue.key)}

    def _alike(self, key: str) -> set[str]:
        return {key, *self._lexicon.alike(key)}

    def _holds(self, keys: set[str], cue: Cue) -> bool:
        return not keys.isdisjoint(self._alike(cue.key))

    def _has_subject(self, keys: set[str]) -> bool:
        """It names the things that the question does, or if that names none, its verb."""
        cues = [c for c in self._question.cues if not c.is_date and self._holds(self._keys, c)]
        things = [cue for cue in cues if cue.role is not Role.ACTION] or cues
        missing = [cue for cue in things if not self._holds(keys, cue)]
        minor = self._lexicon.general | self._lexicon.alike("number")
        return len(missing) < len(things) and all(
            cue.key in minor or cue.role is Role.KIND for cue in missing
        )

    def _has_value(self, keys: Set[str], change: Change) -> bool:
        """It names the fact's value, and not just a number, a date or a unit that is in it."""
        units = {self._lexicon.key(unit) for unit in _UNIT.findall(self.quote.text)}
        telling = {
            token.key
            for token in self._claim.news
            if token.word.isalpha() and not Shape.TIME.is_in(token.word) and len(token.word) > 2
        }
        telling -= self._lexicon.light | self._lexicon.numbers | units
        if self._question.shape in (Shape.PLACE, *TIMES) and change.force < Force.MAY_END:
            keys = change.replaces  # much else happens in that place, or on that day
        return not telling.isdisjoint(keys)

    def _is_of_the_same(self, later: Claim, keys: set[str]) -> bool:
        """It is not about someone else, nor about another thing of the kind."""
        lexicon, cues = self._lexicon, self._question.cues
        people = [c for c in cues if c.is_name or c.is_owner or c.key in lexicon.members("famili")]
        people = [cue for cue in people if self._holds(self._keys, cue)]
        if people and self.value.isdisjoint(keys) and not any(self._holds(keys, c) for c in people):
            return False
        missing = [cue for cue in cues if cue.role is Role.THING and not self._holds(keys, cue)]
        has_rival = any(
            not lexicon.rivals(cue.key).isdisjoint(keys - self._keys) for cue in missing
        )
        if (has_rival and self.value.isdisjoint(keys)) or later.has_another_owner():
            return False
        subject = subject_of(later.text)
        if subject and not subject <= self._keys | self._asked | lexicon.general | {"place"}:
            return False
        return not (self._question.about_the_asker and self._has_another_doer(later))

    def _has_another_doer(self, later: Claim) -> bool:
        """As "Jo stopped playing" has, but not "The doctor doubled my dose"."""
        doer = next((token for token in later.tokens if token.is_content), None)
        if doer is None or doer.key in self._keys:
            return False
        at = later.tokens.index(doer)
        is_mine = any(t.word in _SPEAKER for t in later.tokens[at:])
        is_mine = is_mine or any(t.word in FIRST_PERSON for t in later.tokens[:at])
        is_person = doer.key in self._lexicon.people or (
            doer in later.names() and doer in change_in(later.text).topic
        )
        return is_person and not is_mine and not self._lexicon.is_past(doer.word)

    def _is_all_it_names(self, change: Change) -> bool:
        """As "I quit smoking" names nothing that "I smoke ten a day" does not."""
        return not self._strangers(change) and any(t.key in self._asked for t in change.topic)

    def _shares_parties(self, change: Change) -> bool:
        """ "I paid it back" may be of any debt, but "I paid Nina back" only of one to Nina."""
        if change.force is Force.CHANGES:
            return change.doers <= self._keys
        return not self._strangers(change)

    def _is_what_ends(self, change: Change, is_undone: bool) -> bool:
        if change.undoes and not is_undone and change.force is Force.ENDS:
            return False  # to pay Tom back does not end his being my dentist
        strangers = self._strangers(change)
        known = [t for t in change.topic if t not in strangers and t.key not in self._lexicon.light]
        if any(token.word.endswith("ing") for token in strangers[:1]):
            return False  # a boiler that has stopped working is still in the cellar
        return not strangers or any(token.key not in self._lexicon.verbs for token in known)

    def _strangers(self, change: Change, *, verbs_too: bool = True) -> list[Token]:
        """The words of its topic that the fact does not have."""
        lexicon = self._lexicon
        known = self._keys | self._asked | lexicon.light | lexicon.general
        return [
            token
            for token in change.topic
            if known.isdisjoint(self._alike(token.key) | lexicon.members(token.key))
            and token.key not in lexicon.ties
            and not (Shape.TIME.is_in(token.word) or token.word.endswith("ly"))
            and (verbs_too or not lexicon.is_past(token.word))
        ]

    def _has_new_value(self, later: Claim) -> bool:
        """It has something of the sort that is asked for, which the fact has not."""
        shape, lexicon = self._question.shape, self._lexicon
        topic = change_in(later.text).topic
        news = [t for t in later.news if t.key not in self._keys and t.key not in lexicon.light]
        numbers = [t for t in news if not t.word.isalpha() or t.key in lexicon.numbers]
        names = [t for t in later.names() if t in news and t in topic and not _is_a_date(t)]
        rest = " ".join(w for w in later.text.split() if not keys_of(tokens_of(w)) <= self.value)
        if shape in TIMES:
            is_clock = Shape.CLOCK.is_in(self.quote.text) and not Shape.DATE.is_in(self.quote.text)
            is_clock = shape is Shape.CLOCK or is_clock
            if is_clock:
                return bool(numbers) and (shape is Shape.TIME or not Shape.DATE.is_in(rest))
            return any(_is_a_date(t) or Shape.TIME.is_in(t.word) for t in news) or bool(
                numbers and Shape.TIME.is_in(later.text)
            )
        if shape in _COUNTED or (shape is Shape.ANY and self._is_a_number()):
            return bool(numbers) and (shape.is_in(rest) if Shape.DATE.is_in(rest) else True)
        if shape in (Shape.PERSON, Shape.NAME):
            return bool(names)
        if shape in (Shape.PLACE, Shape.ADDRESS):
            return bool(news) and bool(
                names or Shape.PLACE.is_in(later.text) or "home" in rest.split()
            )
        if shape is Shape.ANY:
            return bool(names + numbers if self._claim.names() else [t for t in news if t in topic])
        return bool(news) and shape.is_in(later.text)

    def _is_a_number(self) -> bool:
        news = self._claim.news
        return any(token.word.isdigit() for token in news) and not self._claim.names()

    def _is_near(self, later: Claim, change: Change) -> bool:
        """It plainly changes something, and is about much the same, or measures it alike."""
        if change.force < Force.CHANGES:
            return False
        missing = [c for c in self._question.cues if c.role is Role.THING]
        if any(later.has_instead(c) for c in missing if not self._holds(keys_of(later.tokens), c)):
            return False
        units = set(_UNIT.findall(self.quote.text)) & set(_UNIT.findall(later.text))
        if units and all(not t.word.isalpha() or t.word in units for t in change.topic):
            return True
        meanings = self._meanings
        return bool(meanings and meanings.between(self.quote.text, later.text) >= _SAME_MATTER)


_Span = tuple[Fact, tuple[Quote, Effect] | None]
"""A fact, and what has closed it."""


def _is_a_date(token: Token) -> bool:
    return token.key in english().members("day") | english().members("month")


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
    spans = [(fact, fact.closed_by(sequels(fact.quote))) for fact in stated]
    if question.wants_all:
        quotes = [closing[0] if closing else fact.quote for fact, closing in spans]
        quotes = list(dict.fromkeys(quotes or [fact.quote for fact in endings]))
        return replace(answer, lead="", quotes=quotes[:MOST_QUOTES])
    if not spans:
        return Answer(ENDED, [endings[0].quote], answer.confidence, is_derived=True)
    unended = [span for span in spans if not span[1] or span[1][1] is not Effect.ENDS]
    first, closing = (unended or spans)[0]
    if closing is None:
        return _with_rivals(question, unended, answer)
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


def _tells_of_an_ending(question: Question, quote: Quote) -> bool:
    """To a question that is not about one."""
    if quote.source.kind is not MemoryKind.TOLD or question.is_past:
        return False
    if is_a_deed_of_change({cue.key for cue in question.cues}) or question.shape is Shape.REASON:
        return False
    return change_in(quote.text).force is Force.ENDS and not _SECOND_CLAUSE.search(quote.text)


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
    return short * is_new


def _with_rivals(question: Question, spans: Sequence[_Span], answer: Answer) -> Answer:
    """Where nothing says that the later of two values ends the earlier, both are shown."""
    (latest, _), *others = spans
    lead = answer.lead if latest.quote == answer.quotes[0] else latest.quote.dated_short()
    for fact, closing in others:
        rival = closing[0] if closing else fact.quote
        if rival != latest.quote and _is_at_odds(question, latest, fact):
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
