"""Text into passages that keep their place and the headings above them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from orrin.base.text.display import SIGNATURE, printable, shorten
from orrin.base.text.secrets import mask_secrets

PASSAGE_LENGTH = 500
"""A passage ends at the first break between paragraphs after this, and by twice this."""

HEADINGS_APART = " > "
LONGEST_HEADING = 100

_BROKEN_WORD = re.compile(r"(?<=[^\W\d_]{2})[-\u00ad\u2010]\n(?=[a-zà-ÿ]{2})")
_SPACES = str.maketrans("\f\xa0\u202f", "   ")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    line: int | None = None
    page: int | None = None
    title: str | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """What came of reading one file."""

    passages: tuple[Passage, ...] = ()
    time: float | None = None
    """When it says it was written."""
    skipped: str = ""
    """Why there are no passages."""
    is_document: bool = True
    try_again: bool = False
    """The file could not be reached, which says nothing of what it holds."""


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    number: int | None = None
    page: int | None = None
    level: int = 0
    """Of a heading, from 1."""
    starts_passage: bool = False
    continues: bool = False
    """It is inside a list or code, or between those and their lead-in: no place for a break."""
    lead_in: str = ""
    """The sentence that introduces its list."""


def lines_of(text: str, page: int | None = None) -> Iterator[Line]:
    """Numbered as an editor would, or else placed by page."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        yield Line(line.translate(_SPACES).rstrip(), None if page else number, page)


def unhyphenated(text: str) -> str:
    r"""With the words that a printed page breaks over two lines made whole.

    >>> unhyphenated("The war-\nranty is Anglo-\nSaxon")
    'The warranty is Anglo-Saxon'
    """
    return re.sub(r"(?<=\w-)\n(?=\w)", "", _BROKEN_WORD.sub("", text))


def split(lines: Iterable[Line]) -> Iterator[Passage]:
    """Whole paragraphs where they fit. A heading or a page starts a new passage.

    The rest of a table or list that is cut has the header or the lead-in as its last heading.
    """
    headings: list[Line] = []
    held: list[Line] = []
    length = 0
    header = ""
    columns: list[Line] = []
    for line in _cut(_masked([line for line in lines if SIGNATURE not in line.text])):
        limit = 2 * PASSAGE_LENGTH if line.text or line.continues else PASSAGE_LENGTH
        is_apart = line.level or line.starts_passage or (held and line.page != held[0].page)
        if held and (is_apart or length + len(line.text) > limit):
            has_only_heading = not any(each.text and not each.level for each in held)
            if not (has_only_heading and line.level > held[0].level):
                yield _passage(held, [*headings, *columns])
            held, length = [], 0
            above = header if header and _is_row(line) else line.lead_in
            columns = [Line(above)] if above else []
        if line.text:
            header = (header or line.text) if _is_row(line) else ""
        if line.level:
            headings = [*(each for each in headings if each.level < line.level), line]
        if held or line.text:
            held.append(line)
            length += 0 if line.level else len(line.text) + 1
    if held:
        yield _passage(held, [*headings, *columns])


def _masked(lines: list[Line]) -> Iterator[Line]:
    """All at once, since a secret's label may be a line or a heading above it."""
    texts = mask_secrets("\n".join(line.text.replace("\n", " ") for line in lines)).split("\n")
    for line, text in zip(lines, texts, strict=False):
        lead_in = line.lead_in and mask_secrets(line.lead_in)
        yield replace(line, text=text, lead_in=lead_in) if text != line.text or lead_in else line


def _is_row(line: Line) -> bool:
    return (" | " in line.text or line.text.startswith("|")) and not line.level


def _cut(lines: Iterable[Line]) -> Iterator[Line]:
    """A line too long for a passage is cut after a sentence, or failing that a word."""
    most = 2 * PASSAGE_LENGTH
    for line in lines:
        text, start = line.text, 0
        while len(text) - start > most:
            breaks = (
                text.rfind(mark, start + most // 2, start + most) for mark in (". ", "。", " ")
            )
            end = next((at + 1 for at in breaks if at > 0), start + most)
            yield Line(text[start:end], line.number, line.page)
            start = end
        yield Line(text[start:], line.number, line.page) if start else line


def _passage(lines: list[Line], headings: list[Line]) -> Passage:
    """A heading is the text only where nothing stands under it."""
    body = [line for line in lines if not line.level]
    first = next((line for line in body if line.text), lines[0])
    text = "\n".join(line.text for line in body).strip("\n") or first.text
    title = HEADINGS_APART.join(shorten(heading.text, LONGEST_HEADING) for heading in headings)
    return Passage(printable(text), first.number, first.page, printable(title) or None)
