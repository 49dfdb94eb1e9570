"""Markdown into lines, each of which knows the heading, list, table or code that it is part of."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from orrin.base.text.words import sentences
from orrin.memory.documents.passages import LONGEST_HEADING, Line, lines_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

SUFFIXES = frozenset({".md", ".markdown", ".mdx", ".txt", ".rst", ""})
"""Of the files that are read as Markdown."""

MOST_LINES = 100_000
"""The rest of a file is plain text. The parser takes up to 2 KB of memory for a line."""

_LED_IN = ("bullet_list_open", "ordered_list_open", "table_open", "fence")


@cache
def parser() -> "MarkdownIt":
    """Indented text is not taken for code, since people indent their notes."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    return MarkdownIt().enable(["table", "strikethrough"]).disable("code").use(front_matter_plugin)


def markdown_lines(text: str) -> list[Line]:
    from markdown_it.token import Token

    lines = list(lines_of(text))
    tokens: list[Token] = []
    parser().block.parse("\n".join(line.text for line in lines[:MOST_LINES]), parser(), {}, tokens)
    lead_in, lead_end = "", 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.level or not token.map:
            continue
        start, end = token.map
        if token.type == "heading_open" and following and following.content:
            lines[start:end] = _heading(lines[start:end], following.content, int(token.tag[1]))
        elif token.type == "hr":
            lines[start] = replace(lines[start], text="")
        elif token.type == "front_matter" and end < len(lines):
            lines[end] = replace(lines[end], starts_passage=True)
        elif token.type in _LED_IN:
            above = lead_in if token.type.endswith("list_open") else ""
            first = lead_end if lead_in else start + 1
            for at in range(first, end - (not lines[end - 1].text)):
                lines[at] = replace(lines[at], continues=True, lead_in=above)
        lead_in, lead_end = "", end
        if token.type == "paragraph_open" and following and following.content.endswith(":"):
            lead_in = sentences(following.content)[-1]
    return [replace(e, lead_in="") if len(e.lead_in) > LONGEST_HEADING else e for e in lines]


def _heading(lines: list[Line], text: str, level: int) -> Iterator[Line]:
    """Several lines above a row of dashes are meant as a paragraph and a rule."""
    if len(lines) > 2:
        yield from (*lines[:-1], replace(lines[-1], text=""))
    else:
        yield replace(lines[0], text=text, level=level)
        yield from (replace(underline, text="") for underline in lines[1:])
