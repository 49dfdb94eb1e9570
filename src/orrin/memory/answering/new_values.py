"""Whether a later statement has another value of the sort that a fact has."""

import re
from collections.abc import Sequence

from orrin.memory.answering.answer_types import TIMES, Shape
from orrin.memory.answering.changes import change_in
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.questions import Question
from orrin.memory.answering.tokens import Token

_COUNTED = (Shape.MONEY, Shape.AMOUNT, Shape.AGE, Shape.CODE, Shape.TEMPERATURE, Shape.WEIGHT)
_PERIODS = frozenset({"day", "week", "weekend", "month", "year", "term", "night", "morning"})
_ORDINALS = frozenset({"first", "second", "third", "fourth", "fifth", "another"})
_UNIT = re.compile(r"([$€£])\d|\d ?((?:euro|dollar|pound|percent|degree|[kmc][gm]\b|[ap]m\b))")


def is_of_time(token: Token) -> bool:
    return _is_a_date(token) or token.key in _PERIODS or Shape.TIME.is_in(token.word)


def has_another_value(fact: Claim, later: Claim, question: Question, *, is_marked: bool) -> bool:
    """`is_marked`: the later says that something has changed, so that any new word may be it."""
    known, lexicon = {token.key for token in fact.tokens}, english()
    topic = change_in(later.text).topic
    news = [t for t in later.tokens if t.is_content and t.key not in known | lexicon.light]
    numbers = [token for token in _numbers(later.tokens) if token in news]
    names = [t for t in later.names() if t in news and t in topic and not _is_a_date(t)]
    match sort := _sort_of(fact, question):
        case Shape.DATE:
            return any(map(_is_a_date, news)) or any(t in news for t in _dated(later.tokens))
        case Shape.CLOCK:
            return bool(numbers) and not Shape.MONEY.is_in(
                later.text.removesuffix(numbers[-1].word)
            )
        case Shape.AMOUNT:
            units = [set(_UNIT.findall(claim.text.lower())) for claim in (fact, later)]
            is_alike = not all(units) or not units[0].isdisjoint(units[1])
            return is_alike and bool(numbers or _ORDINALS.intersection(t.word for t in news))
        case Shape.NAME:
            return bool(names) or (is_marked and bool(numbers) and bool(_numbers(fact.tokens)))
        case Shape.PLACE:
            is_placed = Shape.PLACE.is_in(later.text) or any(t.word == "home" for t in news)
            is_placed |= bool(re.search(r"\bwith (?:the|my|our) ", later.text))
            is_placed |= bool(re.search(r"\bfor [A-Z]", later.text))
            return (bool(names) and (is_placed or is_marked)) or (
                is_placed and any(t in topic and not is_of_time(t) for t in news)
            )
        case Shape.ANY:
            return is_marked and any(
                t in topic and t in later.news and not is_of_time(t) for t in news
            )
    return bool(news) and sort.is_in(later.text) and (is_marked or bool(numbers))


def _sort_of(fact: Claim, question: Question) -> Shape:
    shape = question.shape
    if shape in TIMES:
        has_date = any(map(_is_a_date, fact.tokens)) or Shape.DATE.is_in(fact.text)
        is_clock = shape is Shape.CLOCK or (Shape.CLOCK.is_in(fact.text) and not has_date)
        return Shape.CLOCK if is_clock else Shape.DATE
    if shape in (Shape.PERSON, Shape.NAME) or (shape is Shape.ANY and fact.names()):
        return Shape.NAME
    if shape in _COUNTED or (
        shape is Shape.ANY and any(t in fact.news for t in _numbers(fact.tokens))
    ):
        return Shape.AMOUNT
    return Shape.PLACE if shape is Shape.ADDRESS else shape


def _is_a_date(token: Token) -> bool:
    lexicon = english()
    is_named = token.key in lexicon.members("day") | lexicon.members("month")
    return (is_named and (token.word != "may" or token.is_name)) or token.word in (
        "tomorrow",
        "tonight",
    )


def _dated(tokens: Sequence[Token]) -> list[Token]:
    """The numbers that are days of a month."""
    months = english().members("month")
    return [
        token
        for at, token in enumerate(tokens)
        if re.fullmatch(r"\d\d?(?:st|nd|rd|th)", token.word)
        or (token.word.isdigit() and any(t.key in months for t in tokens[max(at - 1, 0) : at + 2]))
    ]


def _numbers(tokens: Sequence[Token]) -> list[Token]:
    dated = _dated(tokens)
    counted = (t for t in tokens if any(map(str.isdigit, t.word)) or t.key in english().numbers)
    return [token for token in counted if token not in dated]
