"""Answers by the reader: what it is shown of a page, and when what it points at is believed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp

from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.blocks import Form, name_of
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.matching import Match
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.pages import Page, Statement
from orrin.memory.answering.questions import Cue, Question
from orrin.memory.answering.quotes import LONGEST_QUOTE, Answer, Quote
from orrin.memory.answering.tokens import keys_of, tokens_of
from orrin.memory.reader.spans import Span
from orrin.values.memories import Memory, MemoryKind

Find = Callable[[str, str, int], Span | None]
"""Given a question, a passage, and the length of the headings that it starts with."""


class NoReaderError(Exception):
    """It is switched off, not yet there, or has failed."""


_LONGEST_SHOWN = 1500
_MOST_SHOWN = 200
_LONGEST_CODE = 160

# A logistic regression of whether the sentence pointed at is right, fitted on the questions of
# `benchmarks/reading.py`.
_BASE = -3.65
_FOR_MARGIN = 0.25
_FOR_BEING_FIRST = 2.25
_FOR_THE_PAGE, _FOR_THE_SENTENCE = 3.0, 2.25

_MARGIN_FOR_EACH_WORD = 1.0
"""The fewer of the question's words a page has, the less the reader's doubt can be overruled."""
_ENOUGH_WORDS = 3
_FEW_WORDS = 20
_CLEAR = 2.5
"""The margin below which a terse line must also look like what is asked for."""
_PLAINLY = 0.7


@dataclass(frozen=True, slots=True)
class _Placed:
    statement: Statement
    start: int
    end: int


def coverage(question: Question, text: str) -> float:
    """The share of the question's words that the text has. Of few words, even all are little."""
    return _words_held(question, text) / (len(_telling_cues(question)) + 1)


def is_for_the_reader(memory: Memory) -> bool:
    """On a told fact of a few words it finds no more than the rules, and is more often wrong."""
    if memory.kind is MemoryKind.TOLD:
        return not memory.replaced and len(memory.text.split()) > _FEW_WORDS
    return memory.kind is MemoryKind.PASSAGE


def wording_of(page: Page) -> str:
    return f"{page.context} {page.memory.text[:_LONGEST_SHOWN]}"


def answer_by_reading(
    question: Question, page: Page, find: Find, meanings: Meanings | None, *, is_first: bool
) -> Answer | None:
    """`is_first`: recall put the page ahead of all others."""
    shown, placed = _shown(question, page)
    if not placed:
        return None
    if (span := find(question.text, shown, placed[0].start)) is None:
        raise NoReaderError
    touched, short = _pointed_at(span, shown, placed)
    if not touched or touched[0].is_question or not _could_be_it(short, question):
        return None
    if (
        span.margin < _CLEAR
        and _is_terse(touched[0])
        and not _has_shape(short, touched[0], question)
    ):
        return None
    held = _words_held(question, shown)
    is_thin = held < _ENOUGH_WORDS or _is_terse(touched[0])
    if is_thin and span.margin < _MARGIN_FOR_EACH_WORD * (1 - held):
        return None
    if _is_contradicted(question, touched[0], page, meanings):
        return None
    text = _quoted(short, touched, page)
    odds = _BASE + _FOR_MARGIN * span.margin + _FOR_BEING_FIRST * is_first
    odds += _FOR_THE_PAGE * coverage(question, shown)
    odds += _FOR_THE_SENTENCE * coverage(question, f"{page.context} {text}")
    is_list = len(touched) > 1
    short = "" if question.is_yes_or_no or is_list else short
    quote = Quote(text, page.memory, touched[0].line, short, keeps_lines=is_list)
    quote = _with_a_neighbour(quote, touched[0], page, question)
    is_laid_out = is_list or touched[0].block.form is Form.ROW  # it was trained on prose
    answer = Answer.of(quote, min(1 / (1 + exp(-odds)), _PLAINLY if is_laid_out else 1.0))
    if answer.confidence < _PLAINLY and span.margin < 0:
        return replace(answer, lead=f"Perhaps: {answer.lead or 'this'}")
    return answer


def _telling_cues(question: Question) -> Sequence[Cue]:
    light = english().light
    return [c for c in question.cues if c.key not in light and not c.is_date] or question.cues


def _words_held(question: Question, text: str) -> int:
    keys, alike = keys_of(tokens_of(text)), english().alike
    return sum(not keys.isdisjoint({c.key, *alike(c.key)}) for c in _telling_cues(question))


def _shown(question: Question, page: Page) -> tuple[str, list[_Placed]]:
    """The page as running prose, which is what the reader was trained on."""
    above = dict.fromkeys(filter(None, (page.memory.speaker, name_of(page.memory), *page.headings)))
    shown, placed = f"{', '.join(above)}. " if above else "", []
    for statement in _live(question, page):
        text = " ".join(_as_prose(statement).split())
        if len(shown) < _LONGEST_SHOWN:
            placed.append(_Placed(statement, len(shown), len(shown) + len(text)))
            shown += text + (". " if text[-1:].isalnum() else " ")
    return shown.rstrip(), placed


def _live(question: Question, page: Page) -> Iterator[Statement]:
    """A ticked item is passed over if an open one has as much of the question."""
    asked, statements = {cue.key for cue in question.cues}, page.statements[:_MOST_SHOWN]

    def shared(statement: Statement) -> int:
        return len(asked & keys_of(tokens_of(statement.text)))

    best_open = max((shared(s) for s in statements if not s.block.is_done), default=-1)
    for each in statements:
        is_passed_over = each.block.is_done and shared(each) <= best_open and not question.is_past
        if not is_passed_over and question.admits(each.text, page.memory):
            yield each


def _as_prose(statement: Statement) -> str:
    block = statement.block
    if block.form is Form.ROW and block.columns:
        pairs = zip(block.columns, block.cells, strict=False)
        return ", ".join(f"{column}: {cell}" if column else cell for column, cell in pairs if cell)
    return statement.text[:_LONGEST_CODE] if block.form is Form.CODE else statement.text


def _pointed_at(span: Span, shown: str, placed: Sequence[_Placed]) -> tuple[list[Statement], str]:
    """Several items of a list, or else the first statement in the span; and its words."""
    parts = {e.statement: shown[max(span.start, e.start) : min(span.end, e.end)] for e in placed}
    parts = {statement: part.strip(" .,;:") for statement, part in parts.items() if part}
    if not parts:
        return [], ""
    items = [each for each in parts if each.block.form is Form.ITEM]
    if len({each.block for each in items}) > 1:
        return items, " ".join(parts.values())
    first = next((each for each, part in parts.items() if part[2:]), next(iter(parts)))
    return [first], parts[first]


def _is_terse(statement: Statement) -> bool:
    return len(statement.block.text.split()) <= _FEW_WORDS


def _has_shape(short: str, statement: Statement, question: Question) -> bool:
    shape = question.shape
    if shape in (Shape.ANY, Shape.PERSON, Shape.NAME, Shape.PLACE, Shape.REASON):
        return True
    return shape.is_in(f"is {short}") or shape.is_in(statement.text)


def _could_be_it(short: str, question: Question) -> bool:
    """It is more than a short question's own words, and no number where a person is asked for."""
    if question.shape is Shape.PERSON and not any(map(str.isalpha, short)):
        return False
    asked = {token.key for token in question.tokens}
    return (
        bool({t.key for t in tokens_of(short)} - asked) or "or" in asked or len(question.cues) > 4
    )


def _is_contradicted(
    question: Question, statement: Statement, page: Page, meanings: Meanings | None
) -> bool:
    """The reader knows nothing of who "I" is, and in a line or two it takes any near miss."""
    is_personal = question.is_first_person or page.memory.kind is not MemoryKind.PASSAGE
    if not (is_personal or _is_terse(statement)):
        return False
    setting = f"{page.context} {statement.lead_in} {statement.block.text * (not is_personal)}"
    match = Match(question, statement.text, setting, page.memory)
    return match.is_near_miss(meanings, is_personal=is_personal)


def _quoted(short: str, touched: Sequence[Statement], page: Page) -> str:
    """With its lead-in or the sentence that its pronoun leans on, or with what it introduces."""
    first, last = touched[0], touched[-1]
    if first is not last:
        items = (f"- {' '.join(each.text.split())}" for each in touched)
        return "\n".join(filter(None, (first.lead_in, *items)))
    led = [each for each in page.statements if each.lead_in == last.text and each.line > last.line]
    parts = [*touched, *led] if last.text.endswith(":") else touched
    text = _around(short, " ".join(" ".join(each.text.split()) for each in parts))
    at = page.statements.index(first)
    before = page.statements[at - 1].text if at and first.carries_on else first.lead_in
    return f"{before} {text}" if before and len(before) + len(text) < LONGEST_QUOTE else text


def _with_a_neighbour(quote: Quote, own: Statement, page: Page, question: Question) -> Quote:
    """A sentence of prose is quoted with the one beside it, if that has more of the question."""
    at = page.statements.index(own)
    if quote.text != " ".join(own.text.split()) or _is_terse(own):
        return quote
    pairs = (page.statements[start : start + 2] for start in (at - 1, at) if start >= 0)
    wider = (
        replace(quote, text=" ".join(f"{pair[0].text} {pair[1].text}".split()), line=pair[0].line)
        for pair in pairs
        if len(pair) == 2 and pair[0].block == pair[1].block
    )
    fitting = [quote, *(each for each in wider if len(each.text) <= LONGEST_QUOTE)]
    return max(fitting, key=lambda each: _words_held(question, each.text))


def _around(short: str, text: str) -> str:
    """Of a sentence too long to quote, the part that holds the answer."""
    end = text.find(short) + len(short)
    if len(text) <= LONGEST_QUOTE or end < LONGEST_QUOTE - 40:
        return text
    start = min(end + 80, len(text)) - LONGEST_QUOTE + 2
    return "…" + text[text.find(" ", start) + 1 :]
