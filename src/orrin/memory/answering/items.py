"""The items of a sum: what a fragment leaves unsaid, and which item a correction is of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from orrin.memory.answering.amounts import Amount, amounts_in
from orrin.memory.answering.changes import change_in
from orrin.memory.answering.days import day_of, days_in
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.new_values import is_of_time
from orrin.memory.answering.quotes import Quote
from orrin.memory.answering.tokens import BE, keys_of, tokens_of
from orrin.values.memories import Memory

_FRAGMENT = re.compile(r"(?i)(?P<more>(?:(?:and|plus|also|then|another),? )*)(?=[€$£¥₹]?\d)")
_AROUND_AN_AMOUNT = re.compile(r"(?P<deed>[^\d€$£¥₹]+)\S+(?P<rest>.*)")
_SPENT_ON = re.compile(r"(?i)\b(?:on|for) (?!(?:mon|tues|wednes|thurs|fri|satur|sun)day)[a-z]")
_DENIED = re.compile(r"(?i)\b(?:not|instead of|rather than|wasn.t) \S+(?: (?!it\b|but\b)[a-z]+)?")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1, "latest": -1}


@dataclass(frozen=True, slots=True)
class Item:
    quote: Quote
    amount: Amount
    wording: str
    """As it was first told, in full."""
    original: "Item | None" = None
    """What it was before any correction."""

    @property
    def first(self) -> Quote:
        return (self.original or self).quote

    def mended(self, correction: Quote, amount: Amount | None) -> "Item":
        """`amount` is the correction's own, if it is a whole item."""
        new = amount if amount and not denied_in(correction.text) else _stated(correction.text)[0]
        unit = new.unit if new.is_money else self.amount.unit
        return Item(correction, Amount(new.number, unit), self.wording, self.original or self)

    def told_in(self, memory: Memory) -> "Item":
        return replace(self, quote=replace(self.quote, source=memory))


def completed(sentence: str, before: Sequence[str]) -> str:
    """A fragment, with the words that it takes over from the last sentence of its sort.

    >>> completed("Another 3 km today", ["I ran 5 km", "I spent £4 on tea"])
    'I ran 3 km today'
    >>> completed("£45 on diesel", [])
    'I spent £45 on diesel'
    """
    start = _FRAGMENT.match(sentence)
    if not start or not (amounts := amounts_in(sentence)):
        return sentence
    fragment, unit, lexicon = sentence[start.end() :], amounts[0].unit, english()
    tokens = tokens_of(fragment)
    if any(t.word in BE or lexicon.is_past(t.word) for t in tokens):
        return sentence
    is_bought = amounts[0].is_money and bool(_SPENT_ON.search(fragment))
    like = (each for each in reversed(before) if unit in {a.unit for a in amounts_in(each)})
    last = _AROUND_AN_AMOUNT.match(next(like, "")) if start["more"] else None
    if is_bought and (last is None or not _SPENT_ON.search(last["rest"]) or " on " in fragment):
        return f"I spent {fragment}"
    if last is None:
        return sentence
    bought = _SPENT_ON.search(last["rest"]) if not is_bought else None
    return f"{last['deed']}{fragment} {last['rest'][bought.start() :] if bought else ''}".strip()


def mended_by(correction: Quote, items: Sequence[Item], amended: Memory | None) -> list[Item]:
    """Those that it may be of: by its thing, old amount, day or place, or by what it followed."""
    text, stated = correction.text, _stated(correction.text)
    followed = [item for item in items if amended in (item.first.source, item.quote.source)]
    if not stated or (amended and not followed):
        return []
    denied, things = denied_in(text), _things_in(text)
    found = [
        item
        for item in items
        if things <= keys_of(tokens_of(item.wording))
        if not stated[0].is_money or item.amount.is_money or not item.amount.unit
    ]
    if not (things or amended or denied or any(_has_the_deed(item, text) for item in found)):
        return []
    if denied:
        found, followed = (
            [i for i in each if i.amount.number in denied] for each in (found, followed)
        )
    days = days_in(text, day_of(correction.source), is_past=True)
    place = next((_PLACES[t.word] for t in tokens_of(text) if t.word in _PLACES), None)
    if days:
        return [item for item in found if day_of(item.first.source) in days] or found
    if place is not None and found[place:]:
        return [found[place]]
    return followed or (found[-1:] if denied else found)


def denied_in(correction: str) -> set[Decimal]:
    """The old amounts that it names, as in "50, not 55"."""
    return {each.number for each in amounts_in(" ".join(_DENIED.findall(correction)))}


def restates(correction: Quote, earlier: Quote) -> bool:
    """The two give the same new amount."""
    return _stated(correction.text)[0].number == _stated(earlier.text)[0].number


def _stated(correction: str) -> list[Amount]:
    return amounts_in(_DENIED.sub("", correction))


def _things_in(correction: str) -> set[str]:
    """What the item was for: in "£4 on coffee, not tea", the tea."""
    lexicon, change = english(), change_in(correction)
    units = {lexicon.key(each.unit) for each in amounts_in(correction)} | {"quid", "buck"}
    plain = units | lexicon.light | lexicon.numbers | lexicon.general | lexicon.alike("cost")
    things = {
        token.key
        for token in change.topic
        if token.word.isalpha() and token.word not in _PLACES and token.key not in plain
        if not (is_of_time(token) or lexicon.is_past(token.word))
    }
    return things & change.replaces or things


def _has_the_deed(item: Item, correction: str) -> bool:
    deeds = {token.key for token in tokens_of(correction) if english().may_be_past(token.word)}
    return not deeds.isdisjoint(keys_of(tokens_of(item.wording)))
