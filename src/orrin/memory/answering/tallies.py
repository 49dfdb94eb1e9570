"""Counts and sums over what was told, with the items that they are made of."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from orrin.base.text.words import sentences, words
from orrin.memory.answering.amounts import Amount, amounts_in
from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.bearing import Effect, effect_on
from orrin.memory.answering.changes import Force, change_in, may_correct
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.comparison import Fact
from orrin.memory.answering.days import day_of, days_in
from orrin.memory.answering.items import Item, completed, mended_by, restates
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
_MOST_UNCOUNTED = 3
_WHICH = "I can't tell which of these you corrected. Say it again with the old amount, after “not”."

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
        self._unplaced: list[Quote] = []
        """Corrections that could be of more than one item."""
        self._uncounted: list[Quote] = []

    def answer(self) -> Answer | None:
        """None for a single item, unless the question plainly asks for a count or a sum."""
        is_asked = self._how_many or (self._is_in_total and self._question.wants_value)
        if not (
            is_asked and (self._is_in_total or self._is_of_deeds or self._counted) and self._cues
        ):
            return None
        items = [each for item in self._items() for each in self._each_time(item)]
        are_single = bool(self._counted) and all(item.amount.number == 1 for item in items)
        is_spent = self._is_of_buying and not self._question.is_past
        is_a_sum = self._is_of_deeds and (self._is_in_total or is_spent)
        if len(items) < (1 if self._counted == _OCCASIONS or is_a_sum else 2):
            return None
        if not (self._is_in_total or self._is_of_deeds or are_single):
            return None
        items.sort(key=lambda item: item.quote.order)
        lead = f"{_totals(items)} in total"
        if len(self._told) == MOST_ITEMS:
            lead = f"At least {_totals(items)}: I add only the last {MOST_ITEMS:,} statements"
        elif len(items) > MOST_SHOWN:
            lead += f", from {len(items):,} items, of which these are the last"
        others = self._unplaced or self._uncounted[-_MOST_UNCOUNTED:]
        if self._unplaced:
            lead = _WHICH
        elif others:
            lead += f", not counting the last {len(others) if others[1:] else 'one'} below"
        quotes = [*(item.quote for item in items), *others][-MOST_SHOWN:]
        return Answer(lead, quotes, 1.0, is_derived=True)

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

    def _items(self) -> list[Item]:
        """A correction takes the place of the item that it mends, and an ending removes its own."""
        items: list[Item] = []
        for quote, sentence in self._statements():
            change = change_in(sentence)
            if change.force is Force.ENDS and not self._is_of_deeds:
                items = [each for each in items if not self._is_ended(each, quote)]
                continue
            amount = self._amount_in(sentence) if self._is_an_item(sentence) else None
            meant = []
            if may_correct(sentence):
                meant = mended_by(quote, items, self._memories.amended_by(quote.source))
            if len(meant) == 1 or (meant and amount):
                items[items.index(meant[-1])] = meant[-1].mended(quote, amount)
                self._unplaced = [q for q in self._unplaced if not restates(quote, q)]
            elif meant:
                self._unplaced.append(quote)
            elif amount:
                items.append(Item(quote, amount, sentence))
            elif self._may_count(quote):
                self._uncounted.append(quote)
        return items

    def _statements(self) -> Iterator[tuple[Quote, str]]:
        """Oldest first, each with its full wording. A fragment or a correction needs no cue."""
        told = {*self._told, *self._of_the_thing}
        recent = self._memories.last_told(MOST_ITEMS) if told else []
        before: list[str] = []
        for memory in sorted({*told, *recent}, key=lambda each: (each.time, each.id)):
            if memory.replaced or not self._allows(memory):
                continue
            for sentence in sentences(memory.text)[:_MOST_SENTENCES]:
                full = completed(sentence, before[-_OF_LATE:])
                if memory in told or full != sentence or may_correct(sentence):
                    yield Quote(sentence, memory), full
                before.append(full)

    @cached_property
    def _things(self) -> list[set[str]]:
        """The words for each thing that the question names."""
        return [self._words_for(cue) for cue in self._cues if cue.role is Role.THING]

    @cached_property
    def _of_the_thing(self) -> set[Memory]:
        """What was told of the thing that money was spent on, whatever its verb."""
        if not (self._things and self._is_of_deeds and self._is_of_buying):
            return set()
        return set(self._memories.told_with(self._lexicon.index_terms(self._things[0]), MOST_ITEMS))

    @cached_property
    def _is_of_buying(self) -> bool:
        return not _BUYING.isdisjoint(keys_of(self._question.tokens) | {c.key for c in self._cues})

    def _may_count(self, quote: Quote) -> bool:
        """It has the thing and a sum, in words that do not say whether that was spent."""
        keys, days = keys_of(tokens_of(quote.text)), self._question.days
        if quote.source not in self._of_the_thing or keys & _BUYING:
            return False
        is_of_it = all(keys & each for each in self._things)
        is_then = days is None or day_of(quote.source) in days
        return is_of_it and is_then and any(each.is_money for each in amounts_in(quote.text))

    def _is_ended(self, item: Item, ending: Quote) -> bool:
        fact = Fact(self._question, item.quote, None)
        names_it = not fact.marks.isdisjoint(keys_of(tokens_of(ending.text)))
        return names_it and effect_on(fact, Sequel(ending)) is Effect.ENDS

    def _is_an_item(self, sentence: str) -> bool:
        question, lexicon, claim = self._question, self._lexicon, Claim(sentence, self._question)
        keys, said = keys_of(claim.tokens), [token.word for token in claim.tokens]
        missing = {cue.key for cue in self._cues if keys.isdisjoint(self._words_for(cue))}
        if len(missing) == len(self._cues) or sentence.endswith("?"):
            return False
        if self._is_of_buying and keys & lexicon.income:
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
        meant = [p for p in parts if all(keys_of(tokens_of(p)) & each for each in self._things)]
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

    def _each_time(self, item: Item) -> Iterator[Item]:
        """A deed told again on another day was done again. Only the period asked of counts."""
        first, asked = item.original or item, self._question.days
        memory = first.quote.source
        is_repeated = self._is_of_deeds and memory.repeats > 1
        times = self._memories.tellings_of(memory) if is_repeated else [memory.time]
        by_day = {}
        for told in (replace(memory, time=time) for time in times):
            own = days_in(first.quote.text, day_of(told), is_past=True)
            by_day[own.first if own else day_of(told)] = told
        for day, told in by_day.items():
            if asked is None or day in asked:
                is_mended = item.original and day == max(by_day)
                yield item if is_mended else first.told_in(told)


def _totals(items: Sequence[Item]) -> str:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for item in items:
        totals[item.amount.unit] += item.amount.number
    if len(totals) == 2 and "" in totals:  # a bare number is in the one unit that is named
        bare = totals.pop("")
        totals[next(iter(totals))] += bare
    return " and ".join(str(Amount(total, unit)) for unit, total in totals.items())
