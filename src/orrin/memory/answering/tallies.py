"""Counts and sums over what was told, with the items that they are made of."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from orrin.base.text.words import sentences, words
from orrin.memory.answering.amounts import Amount, amounts_in
from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.bearing import Effect, effect_on
from orrin.memory.answering.changes import Force, change_in
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.comparison import Fact
from orrin.memory.answering.days import day_of, days_in
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.modality import says_otherwise
from orrin.memory.answering.questions import Cue, Question, Role
from orrin.memory.answering.quotes import Answer, Quote
from orrin.memory.answering.sequels import Sequel
from orrin.memory.answering.tokens import keys_of, tokens_of
from orrin.memory.memories import Memories
from orrin.values.memories import Memory

MOST_ITEMS = 2000
MOST_SHOWN = 20
_MOST_SENTENCES = 20
_OF_LATE = 20

_IN_TOTAL = re.compile(
    r"(?i)\b(?:(?:in )?total|altogether|in all|all told|overall|combined|so far|sum|add up)\b"
)
_HOW_MANY = re.compile(r"(?i)\bhow (?:many (\w+)|much|long|far)\b")
_HAS_DONE = re.compile(r"(?i)\bdid\b|\bha(?:ve|s) (?:i|we)\b(?! got\b)")
_OWNS = re.compile(r"(?i)\b(?:i|we)(?: also)?(?: have| own| got|.ve got)\b")
_BETWEEN_AMOUNTS = re.compile(r",? and |, (?!\d{3}|not\b)")
_BUYING = frozenset({"buy", "pay", "spend"})
_OCCASIONS = "time"
_REPEATS = {"twice": 2, "thrice": 3}


@dataclass(frozen=True, slots=True)
class _Item:
    quote: Quote
    amount: Amount


class Tally:
    def __init__(
        self, question: Question, memories: Memories, allows: Callable[[Memory], bool]
    ) -> None:
        self._question = question
        self._memories = memories
        self._allows = allows
        self._lexicon = english()
        self._how_many = _HOW_MANY.search(question.text)
        self._counted = self._lexicon.key(self._how_many[1] or "") if self._how_many else ""
        self._is_in_total = bool(_IN_TOTAL.search(question.text))
        is_ours = question.about_the_asker or self._counted == _OCCASIONS
        self._is_of_deeds = is_ours and bool(_HAS_DONE.search(question.text))
        """Things that were done add up. Of two statements of how much there is, the later holds."""

    def answer(self) -> Answer | None:
        """None unless there is more than one item, or a count of occasions is asked for."""
        is_asked = self._how_many or (self._is_in_total and self._question.wants_value)
        if not (
            is_asked and (self._is_in_total or self._is_of_deeds or self._counted) and self._cues
        ):
            return None
        items = [each for item in self._items() for each in self._each_time(item)]
        are_single = bool(self._counted) and all(item.amount.number == 1 for item in items)
        if len(items) < (1 if self._counted == _OCCASIONS else 2):
            return None
        if not (self._is_in_total or self._is_of_deeds or are_single):
            return None
        items.sort(key=lambda item: item.quote.order)
        lead = f"{_totals(items)} in total"
        if len(self._told) == MOST_ITEMS:
            lead = f"At least {_totals(items)}: I add only the last {MOST_ITEMS:,} statements"
        elif len(items) > MOST_SHOWN:
            lead += f", from {len(items):,} items, of which these are the last"
        return Answer(lead, [item.quote for item in items[-MOST_SHOWN:]], 1.0, is_derived=True)

    @cached_property
    def _cues(self) -> list[Cue]:
        """What each item must speak of. For "How much in total?", the verb of the last amount."""
        spent = self._lexicon.keys(
            ",".join(words(" ".join(_IN_TOTAL.findall(self._question.text))))
        )
        spent |= {_OCCASIONS, "money", "amount"}
        if cues := [c for c in self._question.cues if not c.is_date and c.key not in spent]:
            return cues
        last = next((m.text for m in self._memories.last_told(_OF_LATE) if amounts_in(m.text)), "")
        verbs = (token for token in tokens_of(last) if self._lexicon.may_be_past(token.word))
        return [Cue(token.word, token.key, Role.ACTION) for token in verbs][:1]

    @cached_property
    def _told(self) -> list[Memory]:
        """Those with the rarest of the words that an item needs, oldest first."""
        needed = [
            c for c in self._cues if c.key != self._counted and c.key not in self._lexicon.light
        ]
        terms = (self._lexicon.index_terms(self._words_for(cue)) for cue in needed or self._cues)
        found = min((self._memories.told_with(each, MOST_ITEMS) for each in terms), key=len)
        return found[::-1]

    def _words_for(self, cue: Cue) -> set[str]:
        if cue.key in _BUYING:
            return set(_BUYING)
        return {cue.key, *self._lexicon.same(cue.key), *self._lexicon.members(cue.key)}

    def _items(self) -> list[_Item]:
        """A correction takes the place of the item that it mends, and an ending removes its own."""
        items: list[_Item] = []
        for memory in (each for each in self._told if self._allows(each) and not each.replaced):
            for sentence in sentences(memory.text)[:_MOST_SENTENCES]:
                quote, change = Quote(sentence, memory), change_in(sentence)
                if change.force is Force.ENDS and not self._is_of_deeds:
                    items = [each for each in items if not self._is_ended(each, quote)]
                elif self._is_an_item(sentence) and (amount := self._amount_in(sentence)):
                    if change.corrects and items:
                        items.remove(_mended(items, sentence))
                    items.append(self._amended(_Item(quote, amount)))
        return items

    def _is_ended(self, item: _Item, ending: Quote) -> bool:
        fact = Fact(self._question, item.quote, None)
        names_it = not fact.marks.isdisjoint(keys_of(tokens_of(ending.text)))
        return names_it and effect_on(fact, Sequel(ending)) is Effect.ENDS

    def _amended(self, item: _Item) -> _Item:
        """As by "Sorry, it was 25"."""
        for later in self._memories.amendments_of(item.quote.source):
            if change_in(later.text).corrects and (amounts := amounts_in(later.text)):
                amount = Amount(amounts[0].number, amounts[0].unit or item.amount.unit)
                item = _Item(Quote(later.text, later), amount)
        return item

    def _is_an_item(self, sentence: str) -> bool:
        question, lexicon, claim = self._question, self._lexicon, Claim(sentence, self._question)
        keys, said = keys_of(claim.tokens), [token.word for token in claim.tokens]
        missing = {cue.key for cue in self._cues if keys.isdisjoint(self._words_for(cue))}
        if len(missing) == len(self._cues) or sentence.endswith("?"):
            return False
        if claim.names() and not amounts_in(sentence) and self._is_of_deeds:
            missing.discard(self._counted)  # "I read Emma" tells of a book
        is_mine = not {"i", "we"}.isdisjoint(said) or lexicon.may_be_past(said[0])
        if missing - lexicon.light or (question.about_the_asker and not is_mine):
            return False
        if self._is_of_deeds:
            counts = any(lexicon.may_be_past(word) or word in ("had", "did") for word in said)
        else:
            counts = self._is_in_total or bool(_OWNS.search(sentence))
        return counts and not (claim.is_about_another() or says_otherwise(question, claim.tokens))

    def _amount_in(self, sentence: str) -> Amount | None:
        """Of "£7 on jam and £5 on tea", the parts that have the thing asked of, or else all."""
        parts = _BETWEEN_AMOUNTS.split(sentence)
        things = [self._words_for(cue) for cue in self._cues if cue.role is Role.THING]
        meant = [p for p in parts if all(keys_of(tokens_of(p)) & each for each in things)]
        found = [each for each in map(self._fitting, meant) if each]
        found = found or [each for each in map(self._fitting, [sentence]) if each]
        if found:
            unit = max((each.unit for each in found), key=bool)
            return Amount(Decimal(sum(e.number for e in found if e.unit in (unit, ""))), unit)
        if not self._counted or self._is_a_measure:
            return None
        return Amount(Decimal(next((_REPEATS[w] for w in words(sentence) if w in _REPEATS), 1)))

    @cached_property
    def _is_a_measure(self) -> bool:
        one = f"1 {self._how_many[1]}" if self._how_many else ""
        return Shape.DISTANCE.is_in(one) or Shape.WEIGHT.is_in(one) or amounts_in(one)[0].is_money

    def _fitting(self, text: str) -> Amount | None:
        """Its first amount of the sort that is asked for."""
        amounts, shape, lexicon = amounts_in(text), self._question.shape, self._lexicon
        if self._counted:
            kinds = {self._counted, *lexicon.same(self._counted), *lexicon.members(self._counted)}
            own = (each for each in amounts if lexicon.key(each.unit) in kinds)
            return next((e if self._is_a_measure else Amount(e.number) for e in own), None)
        money = [each for each in amounts if each.is_money]
        if shape is Shape.MONEY or (money and shape in (Shape.AMOUNT, Shape.ANY)):
            return next(iter(money or [each for each in amounts if not each.unit]), None)
        return next((each for each in amounts if shape.is_in(str(each))), None)

    def _each_time(self, item: _Item) -> Iterator[_Item]:
        """A deed told again on another day was done again. Only the period asked of counts."""
        memory, asked = item.quote.source, self._question.days
        is_repeated = self._is_of_deeds and memory.repeats > 1
        times = self._memories.tellings_of(memory) if is_repeated else [memory.time]
        by_day = {}
        for told in (replace(memory, time=time) for time in times):
            own = days_in(item.quote.text, day_of(told), is_past=True)
            by_day[own.first if own else day_of(told)] = told
        for day, told in by_day.items():
            if asked is None or day in asked:
                yield replace(item, quote=replace(item.quote, source=told))


def _mended(items: Sequence[_Item], correction: str) -> _Item:
    """The last item whose amount it names, as in "45, not 40"; or else the last of all."""
    named = {each.number for each in amounts_in(correction)[1:]}
    return next((each for each in reversed(items) if each.amount.number in named), items[-1])


def _totals(items: Sequence[_Item]) -> str:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for item in items:
        totals[item.amount.unit] += item.amount.number
    if len(totals) == 2 and "" in totals:  # a bare number is in the one unit that is named
        bare = totals.pop("")
        totals[next(iter(totals))] += bare
    return " and ".join(str(Amount(total, unit)) for unit, total in totals.items())
