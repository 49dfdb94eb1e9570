"""Answers from how a note is laid out: a table's cell, a list, a field, an FAQ or a section.

Each of these is a label and what it labels. One answers if the question asks for its label, and
whatever else the question speaks of is in the headings above.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from orrin.base.text.display import shorten
from orrin.memory.answering.answer_types import TIMES, Shape
from orrin.memory.answering.blocks import LONGEST_PARSED, Block, Form
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.pages import Page, Statement
from orrin.memory.answering.questions import Cue, Question, Role, shape_of
from orrin.memory.answering.quotes import LONGEST_QUOTE, Answer, Quote
from orrin.memory.answering.tokens import keys_of, tokens_of

_SAME_QUESTION = 0.8
"""The cosine from which an FAQ's question is the one asked, whatever its words."""
_MOSTLY = 0.5
_NEAR_WORD = 0.6
_FIELD = re.compile(r"(?s)([^\n:]{1,60}?)(?:::? | [-\u2013\u2014=] )\s*(\S.*)")
_NAMING = ("title", "name", "aliases")
"""The fields of front matter that say what a note is about."""
_COMMENTED = re.compile(r"(?m)^(?:#|//) (.+)(?:\n(?!#|//).+)+")
_FAQ_MARK = re.compile(r"^[QA][:.] +")
_ASKS_HOW = re.compile(r"(?i)how (?:do|can|to|should|would)\b|.*\bcommand\b")
_COLUMNS = {
    **dict.fromkeys(TIMES, "date day time when"),
    Shape.MONEY: "price amount total",
    Shape.AMOUNT: "amount quantity qty count",
    Shape.PLACE: "location place room where",
    Shape.PERSON: "name owner person who",
    Shape.LENGTH: "duration length time",
}
"""The headings of the column that a question means when it names none."""
_HOW = "method steps instructions directions procedure"
_NOT_CHECKED = (Shape.ANY, Shape.PERSON, Shape.NAME, Shape.REASON)


@dataclass(frozen=True, slots=True)
class _Entry:
    labels: tuple[str, ...]
    """The question must speak of each: a cell has its row's and its column's."""
    quote: Quote
    trust: float
    least_asked: float
    """The share of the labels' words that the question must have."""
    setting: str = ""


def answer_from_structure(
    question: Question, pages: Sequence[Page], meanings: Meanings | None
) -> Answer | None:
    """If two entries of one page fit equally well, the question does not say which it means."""
    fitting = [
        (fit, entry)
        for page in pages
        if len(page.memory.text) <= LONGEST_PARSED
        for entry in _entries(page, question)
        if (fit := _fit(entry, page, question, meanings))
        and question.admits(entry.quote.text, page.memory)
    ]
    if not fitting:
        return None
    fit, best = max(fitting, key=lambda each: each[0])
    equals = (
        e.quote for other, e in fitting if other == fit and e.quote.source == best.quote.source
    )
    if len(best.labels) > 1 and len({quote.short.rpartition(" (")[0] for quote in equals}) > 1:
        return None
    return Answer.of(best.quote, min(fit, 1.0))


def _fit(entry: _Entry, page: Page, question: Question, meanings: Meanings | None) -> float:
    """Zero if it is no answer."""
    labels = [keys_of(tokens_of(label)) for label in entry.labels]
    cues = _with_those_of_its_shape(question, is_for_a_column=len(labels) > 1)
    hits = [{cue for cue in cues if _is_among(cue, keys)} for keys in labels]
    if not all(hits) or (len(hits) > 1 and hits[0] == hits[1]):
        return 0.0
    named = set().union(*hits)
    label = " ".join(entry.labels)
    setting = page.memory.text if label.endswith("?") else entry.setting
    around = keys_of(tokens_of(f"{page.context} {setting}"))
    is_dated = question.is_on_its_days(entry.quote.text, page.memory)
    unnamed = (cue for cue in question.cues if cue not in named and not (cue.is_date and is_dated))
    missing = [cue for cue in unnamed if not _is_spared(cue, around, entry)]
    if label.endswith("?"):
        if meanings and meanings.of_sentence(label) >= _SAME_QUESTION:
            is_other = any(cue.is_name or english().rivals(cue.key) & labels[0] for cue in missing)
            is_other = is_other or any(english().opposites(c.key) & labels[0] for c in missing)
            return 0.0 if is_other or not _asks_alike(label, question) else entry.trust
        if not _asks_alike(label, question) or 2 * len(named) < len(question.cues):
            return 0.0
    elif not _has_shape(entry, question):
        return 0.0
    if missing and not (len(missing) == 1 and _is_near(missing[0], label, meanings)):
        return 0.0
    asked = _share_asked(label, question)
    is_long_and_named = entry.least_asked < _MOSTLY and len(named) > 1
    if asked < entry.least_asked and not is_long_and_named:
        return 0.0
    return entry.trust * (0.7 + 0.15 * asked + 0.15 * len(named) / len(named | {*question.cues}))


def _with_those_of_its_shape(question: Question, *, is_for_a_column: bool) -> list[Cue]:
    """The "price" of "What is the price?" is no cue to a sentence, but it is to a label."""
    known = {key for cue in question.cues for key in cue.key.split()}
    said = [t.word for t in question.tokens if t.is_content and t.key not in known]
    said += _COLUMNS.get(question.shape, "").split() if is_for_a_column else ()
    said += _HOW.split() if _ASKS_HOW.match(question.text) else ()
    return [*question.cues, *(Cue(word, english().key(word), Role.KIND) for word in said)]


def _is_among(cue: Cue, keys: set[str]) -> bool:
    return cue.key in keys or not english().alike(cue.key).isdisjoint(keys)


def _is_spared(cue: Cue, around: set[str], entry: _Entry) -> bool:
    lexicon = english()
    if _is_among(cue, around) or (cue.key in lexicon.light and cue.role is not Role.KIND):
        return True
    if cue.role is not Role.KIND:
        return cue.role is Role.ACTION and len(entry.labels) > 1  # a row and a column say enough
    held = keys_of(tokens_of(entry.quote.text))
    return cue.key in held or not lexicon.members(cue.key).isdisjoint(held)


def _is_near(cue: Cue, label: str, meanings: Meanings | None) -> bool:
    tokens = [token for token in tokens_of(label) if token.is_content]
    if cue.is_name or not cue.word.isalpha() or english().rivals(cue.key) & keys_of(tokens):
        return False
    return bool(meanings and meanings.of_word(cue.word, [t.word for t in tokens]) >= _NEAR_WORD)


def _share_asked(label: str, question: Question) -> float:
    lexicon = english()
    asked = {token.key for token in question.tokens}
    cues = _with_those_of_its_shape(question, is_for_a_column=False)
    asked |= {key for cue in cues for key in (cue.key, *lexicon.alike(cue.key))}
    keys = {token.key for token in tokens_of(label) if token.is_content} - (lexicon.light - asked)
    return len(keys & asked) / len(keys) if keys else 1.0


def _asks_alike(label: str, question: Question) -> bool:
    shapes = {shape_of(label), question.shape}
    if Shape.REASON in shapes:
        return len(shapes) == 1
    return (
        len(shapes) == 1 or Shape.ANY in shapes or shapes <= {Shape.TIME, Shape.CLOCK, Shape.DATE}
    )


def _has_shape(entry: _Entry, question: Question) -> bool:
    """A cell or a field is a bare value, which has no "in" or "at" before it."""
    quote, shape = entry.quote, question.shape
    if not quote.short:
        is_asked = shape not in (Shape.PERSON, Shape.REASON) or quote.keeps_lines
        is_open = shape in _NOT_CHECKED or shape.is_in(quote.text)
        return is_asked and is_open and not question.is_yes_or_no
    if len(entry.labels) > 1 or shape in _NOT_CHECKED:
        return True
    if shape is Shape.PLACE:
        return shape.is_in(quote.short) or bool(re.search(r"\w\.\w+[/.]", quote.short))
    return any(shape.is_in(f"{link} {quote.short}") for link in ("is", "at"))


def _entries(page: Page, question: Question) -> Iterator[_Entry]:
    statements = page.statements
    if not question.is_past and not all(each.block.is_done for each in statements):
        statements = [each for each in statements if not each.block.is_done]
    heading = page.headings[-1] if page.headings else ""
    names = [
        b.text for b in page.blocks if b.form is Form.PROPERTY and b.cells[0].lower() in _NAMING
    ]
    for block in page.blocks:
        if block.form is Form.ROW:
            yield from _cells(block, page, question)
        elif block.form is Form.PROPERTY:
            quote = Quote(block.text, page.memory, block.line, block.cells[1])
            yield _Entry(block.cells[:1], quote, 0.85, 1.0, " ".join(names))
    for at, each in enumerate(statements):
        if each.is_question and statements[at + 1 :]:
            yield _Entry(
                (_FAQ_MARK.sub("", each.text),), _run(statements[at + 1 :], page), 1.0, 0.5
            )
        elif each.block.form in (Form.PARAGRAPH, Form.ITEM) and (field := _FIELD.match(each.text)):
            quote = Quote(each.text, page.memory, each.line, field[2].rstrip("."))
            yield _Entry((field[1],), quote, 0.85, 0.65, each.lead_in)
        elif each.block.form is Form.CODE and _ASKS_HOW.match(question.text):
            quote = _listed(each.lead_in, [each.text], each, page)
            first_line = each.text.partition("\n")[0]
            yield _Entry((f"{each.lead_in or heading}",), quote, 0.8, 0.3, first_line)
            yield from _commented(each, page)
    yield from _lists(statements, heading, page)
    if heading and statements and statements[0].text != heading:
        is_faq = heading.endswith("?")
        yield _Entry(
            (heading,), _run(statements, page), 1.0 if is_faq else 0.6, 0.5 if is_faq else 1.0
        )


def _commented(code: Statement, page: Page) -> Iterator[_Entry]:
    """In a block of commands, each comment labels the lines under it."""
    for found in _COMMENTED.finditer(code.text):
        line = code.line + code.text.count("\n", 0, found.start())
        yield _Entry((found[1],), Quote(found[0], page.memory, line, keeps_lines=True), 0.9, 0.3)


def _cells(row: Block, page: Page, question: Question) -> Iterator[_Entry]:
    """Any other cell of its row may be the one by which the question picks the row."""
    cells = [(cell, column) for cell, column in zip(row.cells, row.columns, strict=False) if cell]
    meant = _sole_cell_of_its_shape(row, question)
    for at, (cell, column) in enumerate(cells):
        label = f"{column} {_COLUMNS[question.shape]}" if cell == meant else column
        others = cells[:at] + cells[at + 1 :]
        setting = " ".join(f"{other} {above}" for other, above in others)
        for other, _ in others if column else ():
            short = f"{shorten(cell, 60)} ({shorten(other, 30)}, {shorten(column, 30)})"
            quote = Quote(row.text, page.memory, row.line, short)
            yield _Entry((other, label), quote, 1.1, 0.0, setting)


def _sole_cell_of_its_shape(row: Block, question: Question) -> str | None:
    """To "How much is broadband?", the row's one sum is the price, whatever its heading."""
    has_a_verb = any(cue.role is Role.ACTION for cue in question.cues)
    if has_a_verb or question.shape not in (Shape.MONEY, *TIMES):
        return None
    fitting = [cell for cell in row.cells if question.shape.is_in(cell)]
    return fitting[0] if len(fitting) == 1 else None


def _lists(statements: Sequence[Statement], heading: str, page: Page) -> Iterator[_Entry]:
    """Each list under its lead-in or heading, and each that is nested under its item."""
    for depth in sorted({each.block.depth for each in statements} - {0}):
        for is_list, run in groupby(statements, lambda each: each.block.depth >= depth):  # noqa: B023
            items = [
                e for e in run if is_list and e.block.depth == depth and e.block.form is Form.ITEM
            ]
            if not items:
                continue
            lead_in = items[0].lead_in
            texts = [f"- {' '.join(b.text.split())}" for b in dict.fromkeys(e.block for e in items)]
            if lead_in:
                yield _Entry((lead_in,), _listed(lead_in, texts, items[0], page), 0.9, 0.3)
            if depth == 1 and (label := heading or page.context):
                quote = _listed(lead_in or label, texts, items[0], page)
                yield _Entry((label,), quote, 0.8, 0.5, f"{lead_in} list")


def _listed(lead_in: str, lines: Sequence[str], first: Statement, page: Page) -> Quote:
    text = "\n".join(filter(None, (" ".join(lead_in.split()), *lines)))
    return Quote(text, page.memory, first.line, keeps_lines=True)


def _run(statements: Sequence[Statement], page: Page) -> Quote:
    """What follows a question or a heading, up to the next question, in whole sentences."""
    text, last = "", None
    for each in takewhile(lambda each: not each.is_question, statements):
        is_apart = last is not None and last.block is not each.block
        is_led_in = each.lead_in or text.endswith(":") or each.block.form is Form.ITEM
        if text and (len(text) + len(each.text) > LONGEST_QUOTE or (is_apart and not is_led_in)):
            break
        words = each.text if each.block.form is Form.CODE else " ".join(each.text.split())
        text, last = text + ("\n" if is_apart else " " * bool(text)) + words, each
    return Quote(_FAQ_MARK.sub("", text), page.memory, statements[0].line, keeps_lines="\n" in text)
