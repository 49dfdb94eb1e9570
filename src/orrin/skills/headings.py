"""Tells a header from a first row of data, where both are only text."""

import re
from collections.abc import Sequence

_COLUMN_WORDS = frozenset(
    """input inputs in output outputs out expected result results answer wanted want target source
    from to before after old new raw clean cleaned formatted original converted text value values
    column col field first last middle full given family name names firstname lastname fullname
    surname initials email mail e address street city country zip postcode phone number date time
    timestamp year month day amount price code id path file filename url domain line log user
    username title description label note notes comment""".split()  # noqa: SIM905 - a list would take a line a word
)
_WORD = re.compile(r"[^\W\d_]+")
_LABEL = re.compile(r"\s*[^\W\d_]+(?:[ _-][^\W\d_]+){0,3}[ _]?\d?(?: ?\(\w+\))?\s*")
_FORMAT = re.compile(r"\s*[^\W\d_]+[ ._-]?\d{1,4}\s*")
"""As in E.164 or ISO 8601."""

_MARKS = tuple(map(re.compile, (r"\d.*\d", r"\d", r"[^\w\s'-]")))


def names_columns(cells: Sequence[str]) -> bool:
    """
    >>> names_columns(["Input 1", "expected_output"]), names_columns(["Ada", "name"])
    (True, False)
    """
    filled = [cell for cell in cells if cell.strip()]
    return all(_LABEL.fullmatch(cell) and _words(cell) <= _COLUMN_WORDS for cell in filled)


def example_columns(header: Sequence[str]) -> list[int]:
    """The inputs' places and then the output's, where the header says which is the output.

    >>> example_columns(["Expected", "name"]), example_columns(["input", "output", "note"])
    ([1, 0], [0, 1])
    """
    outputs = [n for n, cell in enumerate(header) if _words(cell) & {"output", "expected"}]
    rest = [place for place in range(len(header)) if place not in outputs]
    inputs = [place for place in rest if "input" in _words(header[place])] or rest
    return [*inputs, *outputs] if len(outputs) == 1 else []


def is_header(first: Sequence[str], body: Sequence[Sequence[str]], *, has_outputs: bool) -> bool:
    """It is made of labels, and lacks something that every row below it has.

    >>> is_header(["Kunde", "Datum"], [["Ada", "1.3."], ["Bo", "2.3."]], has_outputs=False)
    True
    >>> is_header(["Cy Wu", "Wu"], [["Ada Byron", "Byron"], ["Bo Li", "Li"]], has_outputs=True)
    False
    """
    labels = first[:-1] if has_outputs and _FORMAT.fullmatch(first[-1]) else first
    if len(body) < 2 or not all(map(_LABEL.fullmatch, labels)):
        return False
    for place, heading in enumerate(first):
        column = [row[place] for row in body if place < len(row) and row[place].strip()]
        for mark in _MARKS if len(column) > 1 else ():
            if not mark.search(heading) and all(map(mark.search, column)):
                return names_columns([heading]) or not (
                    has_outputs and _is_drawn_from_inputs(first)
                )
    answered = [row for row in body if len(row) == len(first) and row[-1].strip()]
    is_derived = len(answered) > 1 and all(map(_is_drawn_from_inputs, answered))
    return has_outputs and is_derived and labels == first and not _is_drawn_from_inputs(first)


def _is_drawn_from_inputs(row: Sequence[str]) -> bool:
    """Each word of the output is a piece of the inputs, or is made of their initials."""
    given = " ".join(row[:-1]).casefold()
    initials = {word[0] for word in _words(given)}
    return all(word in given or set(word) <= initials for word in _words(row[-1]))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
