"""A memory as its paragraphs, list items, table rows and code, in plain words."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import PurePath
from typing import TYPE_CHECKING

from orrin.memory.documents import markdown
from orrin.memory.documents.passages import HEADINGS_APART, unhyphenated
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

if TYPE_CHECKING:
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode


class Form(Enum):
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()
    CODE = auto()
    PROPERTY = auto()
    """A field of front matter. Its cells are its name and its value."""


@dataclass(frozen=True, slots=True)
class Block:
    form: Form
    text: str
    line: int
    """How many of the memory's lines are above it."""
    depth: int = 0
    """How many lists it is in."""
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    is_done: bool = False
    """Its box is ticked."""


LONGEST_PARSED = 4000
"""A longer message is only sentences. No passage is so long."""

_BOX = re.compile(r"\[(.)\] +")
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_UNRESOLVED_LINK = re.compile(r"(?<!\w)\[([^\[\]]+)\]\[[^\[\]]*\]")
"""Its definition is in another passage."""
_ASIDE = re.compile(r"\[\^\w+\]|\[![A-Za-z]+\][+-]? *|%%[^%]*%%")
"""A footnote's mark, a callout's, or a comment."""
_TAG = re.compile(
    r"""(?isx) <!--.*?--> | </?(?:a|b|br|center|code|details|div|em|h\d|hr|i|img|kbd|li|mark|ol|p
    |picture|pre|source|span|strong|su[bp]|summary|table|t[dhr]|tbody|thead|u|ul)\b[^<>]*>"""
)
_STRUCK = re.compile(r"(?s)<(del|s|strike)>.*?</\1>")
_FENCE = re.compile(r"(?m)^ *(?:```|~~~)(.*)")
_PROPERTY = re.compile(r"(?m)^(\w[\w -]*):(.*(?:\n[ -].*)*)")
_COMMENT = re.compile(r"(?m)^[ \t]*(?:#+|//+)[ \t]+")


def headings_of(memory: Memory) -> list[str]:
    """From the outermost in."""
    headings = memory.title.split(HEADINGS_APART) if memory.title else []
    if not _is_markdown(memory):
        return headings
    return [_plain(_tree(each, inline=True)) for each in headings]


def name_of(memory: Memory) -> str:
    """Of a passage's file."""
    return PurePath(origins.label(memory.origin)).stem if memory.kind is MemoryKind.PASSAGE else ""


def blocks_of(memory: Memory) -> list[Block]:
    """What is struck out or cancelled is left out."""
    text, above = memory.text, (memory.title or "").rpartition(HEADINGS_APART)[2]
    header = above if " | " in above or above.startswith("|") else ""  # of a table that was cut
    if not _is_markdown(memory):
        text = unhyphenated(text) if memory.page else text
        is_file = memory.kind is MemoryKind.PASSAGE
        return list(_unmarked(_COMMENT.sub("", text) if is_file else text, header))
    opening = _lost_opening(text, header)
    found = (block for node in _tree(opening + text).children for block in _blocks(node, 0))
    added = opening.count("\n")
    return [replace(b, line=max(b.line - added, 0)) for b in found if b.text.strip(" |")]


def _is_markdown(memory: Memory) -> bool:
    if memory.kind is MemoryKind.PASSAGE:
        return PurePath(memory.origin).suffix.lower() in markdown.SUFFIXES
    is_typed = memory.kind is MemoryKind.TOLD
    return is_typed and "\n" in memory.text and len(memory.text) < LONGEST_PARSED


def _lost_opening(text: str, header: str) -> str:
    """The start of a table or of code that was left in the passage before."""
    if header:
        return f"{header}\n{'|-' * len(_cells(header))}|\n"
    fences = list(_FENCE.finditer(text))
    if not fences or fences[0][1].strip():
        return ""
    is_closing = not text[fences[0].end() :].removeprefix("\n").partition("\n")[0].strip()
    return "```\n" * is_closing


def _unmarked(text: str, header: str) -> Iterator[Block]:
    """Text with no markup, but for the bars between the cells of a table from HTML or Word."""
    columns, line = _cells(header) if header else (), 0
    for paragraph in text.split("\n\n"):
        if " | " not in paragraph or "\n" in paragraph.strip():
            columns = ()
            yield Block(Form.PARAGRAPH, paragraph, line)
        else:
            yield Block(Form.ROW, paragraph.strip(), line, 0, _cells(paragraph), columns)
            columns = columns or _cells(paragraph)
        line += paragraph.count("\n") + 2


def _cells(row: str) -> tuple[str, ...]:
    return tuple(map(str.strip, row.strip().removeprefix("|").removesuffix("|").split("|")))


def _tree(text: str, *, inline: bool = False) -> "SyntaxTreeNode":
    from markdown_it.tree import SyntaxTreeNode

    parser = markdown.parser()
    text = _STRUCK.sub("", _WIKI_LINK.sub(r"\1", text))  # a link's bar would part a table's cells
    tokens = parser.parseInline(text) if inline else parser.parse(text)
    for token in (each for each in tokens if each.type == "inline"):
        # Emphasis can be nested deeper than a tree can be walked.
        token.content, token.children = "".join(_words(token.children or ())), None
    return SyntaxTreeNode(tokens)


def _blocks(node: "SyntaxTreeNode", depth: int) -> Iterator[Block]:
    line = node.map[0] if node.map else 0
    match node.type:
        case "paragraph" | "heading":
            yield Block(Form.PARAGRAPH, _plain(node), line, depth)
        case "html_block":
            yield Block(Form.PARAGRAPH, html.unescape(_TAG.sub("", node.content)).strip(), line)
        case "fence":
            yield Block(Form.CODE, node.content.strip("\n"), line + 1, depth)
        case "front_matter":
            yield from _properties(node.content)
        case "table":
            head, *rows = (row for part in node.children for row in part.children)
            columns = tuple(map(_plain, head.children))
            for row in rows:
                cells = tuple(map(_plain, row.children))
                at = row.map[0] if row.map else line
                yield Block(Form.ROW, " | ".join(cells), at, depth, cells, columns)
        case "list_item":
            yield from _item([b for child in node.children for b in _blocks(child, depth + 1)])
        case _:
            for child in node.children:
                yield from _blocks(child, depth)


def _item(blocks: list[Block]) -> list[Block]:
    if not blocks or blocks[0].form is not Form.PARAGRAPH:
        return blocks
    text = blocks[0].text
    box = _BOX.match(f"{text} ")
    mark = box[1].lower() if box else ""
    if mark == "-":
        return []
    text = text[box.end() :] if box else text
    return [replace(blocks[0], form=Form.ITEM, text=text, is_done=mark == "x"), *blocks[1:]]


def _properties(front_matter: str) -> Iterator[Block]:
    for found in _PROPERTY.finditer(front_matter):
        values = (each.strip().removeprefix("- ").strip("\"'[]") for each in found[2].split("\n"))
        if value := ", ".join(filter(None, values)):
            line = front_matter.count("\n", 0, found.start()) + 1
            yield Block(Form.PROPERTY, f"{found[1]}: {value}", line, cells=(found[1], value))


def _plain(node: "SyntaxTreeNode") -> str:
    text = "".join(each.content for each in node.walk() if each.type == "inline")
    return re.sub(" {2,}", " ", _ASIDE.sub("", _UNRESOLVED_LINK.sub(r"\1", text))).strip()


def _words(tokens: Iterable["Token"]) -> Iterator[str]:
    struck = 0
    for token in tokens:
        struck += token.nesting * (token.tag == "s")
        if struck:
            continue
        if token.type in ("text", "code_inline"):
            yield token.content
        elif token.type == "html_inline":
            yield _TAG.sub(" " * token.content.startswith("<br"), token.content)
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.markup == "__":  # as in __init__.py
            yield token.markup
