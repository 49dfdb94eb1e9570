"""Counts and sums over what was told, with the items that they are made of."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal

from orrin.base.text.words import STOP_WORDS, sentences
from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.changes import Force, change_in
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.days import day_of, days_in
from orrin.memory.answering.lexicon import NUMBER_WORDS, english
from orrin.memory.answering.modality import says_otherwise
from orrin.memory.answering.questions import Cue, Question, Role
from orrin.memory.answering.quotes import Answer, Quote
from orrin.memory.answering.timeline import Effect, Fact, Sequel, Sequels
from orrin.memory.answering.tokens import FIRST_PERSON, keys_of, tokens_of
from orrin.values.memories import Memory

MOST_SHOWN = 20
_BUYING = frozenset({"buy", "pay", "spend"})
_HAS_DONE = re.compile(r"(?i)\bdid\b|\bha(?:ve|s) (?:i|we)\b(?! got\b)")
_OWNS = re.compile(r"(?i)\b(?:i|we)(?: also)?(?: have| own| got|.ve got)\b")
_IN_TOTAL = re.compile(
    r"(?i)\b(?:(?:in )?total|altogether|in all|all told|overall|combined|so far|sum|add up)\b"
)
_HOW_MANY = re.compile(r"(?i)\bhow (?:many (\w+)|much|long|far)\b")
_CURRENCIES = {"€": "euros", "$": "dollars", "£": "pounds", "¥": "yen", "₹": "rupees"}
_CURRENCIES |= {"eur": "euros", "usd": "dollars", "gbp": "pounds", "quid": "pounds"}
_CURRENCIES |= {"bucks": "dollars"} | {name.rstrip("s"): name for name in _CURRENCIES.values()}
_AMOUNT = re.compile(
    r"(?i)(?<![\w:/.,-])(?P<sign>[€$£¥₹])? ?"
    rf"(?P<number>\d{{1,12}}(?:[.,]\d{{1,3}}){{0,4}}|(?:{'|'.join(NUMBER_WORDS)})\b)(?![:/\d]|-\d)"
    r"(?P<thousands>k\b)? ?(?P<unit>[€$£¥₹]|[a-z]+)?"
)
_TIMES = {"twice": 2, "thrice": 3}


@dataclass(frozen=True, slots=True)
class _Item:
    quote: Quote
    amount: Decimal
    unit: str


def asks_for_a_tally(question: Question) -> bool:
    return bool(
        _HOW_MANY.search(question.text)
        or (_IN_TOTAL.search(question.text) and question.wants_value)
    )


def subject_of_tally(question: Question) -> list[Cue]:
    """The words that each item must have."""
    spent = {t.key for found in _IN_TOTAL.findall(question.text) for t in tokens_of(found)}
    spent |= {"time", "money", "amount"}
    return [cue for cue in question.cues if not cue.is_date and cue.key not in spent]


def terms_of(cues: Sequence[Cue]) -> list[str]:
    """Terms of the keyword index, of which every item has at least one."""
    lexicon = english()
    keys = {key for c in cues for key in (c.key, *lexicon.alike(c.key), *lexicon.members(c.key))}
    keys |= _BUYING if keys & _BUYING else set()
    return lexicon.index_terms(keys)


def tally(
    question: Question,
    told: Sequence[Memory],
    tellings: Callable[[Memory], Sequence[datetime]],
    sequels: Sequels,
) -> Answer | None:
    """None unless there is more than one item, or a count of occasions is asked for."""
    found = _HOW_MANY.search(question.text)
    counted = english().key(found[1] or "") if found else ""
    cues = subject_of_tally(question) or _like_the_latest(told)
    items = [
        item
        for memory in sorted(told, key=lambda each: (each.time, each.id))
        for sentence in sentences(memory.text)[:20]
        if cues and not memory.replaced and _is_an_item(question, cues, counted, sentence)
        for item in _items(question, Quote(sentence, memory), counted, tellings, sequels)
    ]
    items = list({(item.quote.text, item.quote.source.time): item for item in items}.values())
    is_asked_for = bool(_IN_TOTAL.search(question.text)) or _is_of_deeds(question)
    are_single = all(item.amount == 1 for item in items) and bool(counted)
    if len(items) < (1 if counted == "time" else 2) or not (is_asked_for or are_single):
        return None
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for item in items:
        totals[item.unit] += item.amount
    if len(totals) == 2 and "" in totals:  # a bare number is in the one unit that is named
        bare = totals.pop("")
        totals[next(iter(totals))] += bare
    sums = " and ".join(f"{total:,} {unit}".rstrip() for unit, total in totals.items())
    lead = f"{sums} in total" if len(items) > 1 else sums
    if len(items) > MOST_SHOWN:
        lead += f", from {len(items):,} items, of which these are the last"
    return Answer(lead, [item.quote for item in items[-MOST_SHOWN:]], 1.0, is_derived=True)


def _is_of_deeds(question: Question) -> bool:
    """Things that were done add up. Of two statements of how much there is, the later holds."""
    is_of_occasions = "times" in question.text.lower()
    return bool(_HAS_DONE.search(question.text)) and (question.about_the_asker or is_of_occasions)


def _like_the_latest(told: Sequence[Memory]) -> list[Cue]:
    """For "How much in total?": the words of the last statement that has an amount."""
    for memory in sorted(told, key=lambda each: each.id, reverse=True):
        if _AMOUNT.search(memory.text):
            verbs = (t for t in tokens_of(memory.text) if english().is_past(t.word))
            return [Cue(token.word, token.key, Role.ACTION) for token in verbs][:1]
    return []


def _is_an_item(question: Question, cues: Sequence[Cue], counted: str, sentence: str) -> bool:
    lexicon, claim = english(), Claim(sentence, question)
    keys = keys_of(claim.tokens)
    keys |= _BUYING if keys & _BUYING else set()
    missing = [
        cue
        for cue in cues
        if keys.isdisjoint({cue.key, *lexicon.members(cue.key), *lexicon.alike(cue.key)})
    ]
    has_deed = any(c.role is Role.ACTION and c.key in keys - lexicon.light for c in cues)
    # "I read Emma" tells of a book, where "I read the paper" does not.
    is_unnamed = has_deed and bool(claim.names()) and not _AMOUNT.search(sentence)
    if any(
        not (cue.key == counted and is_unnamed) and cue.key not in lexicon.light for cue in missing
    ):
        return False
    is_mine = any(t.word in FIRST_PERSON for t in claim.tokens) or any(
        lexicon.may_be_past(t.word) for t in claim.tokens[:1]
    )
    if question.about_the_asker and not is_mine:
        return False
    if len(missing) == len(cues) or sentence.endswith("?"):
        return False
    if _is_of_deeds(question):
        if not any(
            lexicon.may_be_past(token.word) or token.word in ("had", "did")
            for token in claim.tokens
        ):
            return False
    elif counted and not (_OWNS.search(sentence) or _IN_TOTAL.search(question.text)):
        return False
    is_retraction = change_in(sentence).corrects or (
        change_in(sentence).force is Force.ENDS and not _is_of_deeds(question)
    )
    return not (is_retraction or claim.is_about_another() or says_otherwise(question, claim.tokens))


def _items(
    question: Question,
    quote: Quote,
    counted: str,
    tellings: Callable[[Memory], Sequence[datetime]],
    sequels: Sequels,
) -> Iterator[_Item]:
    """A deed told again on another day was done again. A correction stands in for what it mends."""
    fact, read = Fact(question, quote, None), _amount_in(quote.text, question, counted)
    for sequel in sequels(quote) if read else ():
        effect = fact.effect_of(sequel)
        if effect is Effect.ENDS and not _is_of_deeds(question):
            return
        mended = _amount_in(sequel.quote.text, question, counted)
        if effect is Effect.CHANGES and read and mended and _corrects(sequel, quote):
            quote, read = sequel.quote, (mended[0], mended[1] or read[1])
    memory = quote.source
    days = {time.date(): time for time in tellings(memory)} if _is_of_deeds(question) else {}
    for time in days.values() if len(days) > 1 else [memory.time]:
        dated = replace(memory, time=time)
        if read and _is_in_the_period(question, quote.text, dated):
            yield _Item(replace(quote, source=dated), *read)


def _corrects(sequel: Sequel, quote: Quote) -> bool:
    """One that does not say which item it means is taken to mend the last."""
    is_next = sequel.quote.source.id == quote.source.id + 1
    numbers = {found["number"] for found in _AMOUNT.finditer(quote.text)}
    names_it = any(found["number"] in numbers for found in _AMOUNT.finditer(sequel.quote.text))
    return change_in(sequel.quote.text).corrects and (sequel.is_reply or is_next or names_it)


def _is_in_the_period(question: Question, sentence: str, memory: Memory) -> bool:
    if question.days is None:
        return True
    own = days_in(sentence, day_of(memory), is_past=True)
    return own.overlap(question.days) if own else day_of(memory) in question.days


def _amount_in(sentence: str, question: Question, counted: str) -> tuple[Decimal, str] | None:
    """How much the sentence adds, and of what."""
    undated = sentence
    if days := days_in(sentence, date(2000, 1, 1)):
        undated = sentence.replace(days.phrase, "")
    found = [(_number(each), _unit(each)) for each in _AMOUNT.finditer(undated)]
    if counted:
        lexicon = english()
        kinds = {counted, *lexicon.alike(counted), *lexicon.members(counted)}
        own = (number for number, unit in found if lexicon.key(unit) in kinds)
        once = next((n for word, n in _TIMES.items() if word in sentence.split()), 1)
        number = next(own, None)
        is_measure = counted != "time" and (
            Shape.DISTANCE.is_in(f"1 {counted}") or Shape.WEIGHT.is_in(f"1 {counted}")
        )
        if number is None and is_measure:
            return None
        return Decimal(once) if number is None else number, _plural(counted) * is_measure
    money = [each for each in found if each[1] in _CURRENCIES.values()]
    if question.shape is Shape.MONEY or (money and question.shape is Shape.AMOUNT):
        bare = [(number, "") for number, unit in found if not unit or unit in STOP_WORDS]
        return next(iter(money or bare), None)
    fitting = (each for each in found if question.shape.is_in(f"{each[0]} {each[1]}"))
    number, unit = next(fitting, (None, ""))
    return None if number is None else (number, "" if unit in STOP_WORDS else _plural(unit))


def _number(found: re.Match[str]) -> Decimal:
    """A comma before three digits parts thousands, and before fewer it is a decimal point."""
    text = found["number"].lower()
    if text in NUMBER_WORDS:
        return Decimal(NUMBER_WORDS.index(text) + 1)
    whole, fraction = text, ""
    if point := re.fullmatch(r"(.+)[.,](\d\d?)|([\d,]+)\.(\d{3})", text):
        whole, fraction = point[1] or point[3], point[2] or point[4]
    number = Decimal(f"{re.sub('[.,]', '', whole)}.{fraction}")
    return number * 1000 if found["thousands"] else number


def _unit(found: re.Match[str]) -> str:
    unit = (found["sign"] or found["unit"] or "").lower()
    return _CURRENCIES.get(unit, unit)


def _plural(unit: str) -> str:
    """So that an hour and two hours add up."""
    return f"{unit}s" if len(unit) > 3 and not unit.endswith("s") else unit
