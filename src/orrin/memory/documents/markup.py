"""HTML into lines: one for each block, with a table's row or a term and its meaning kept whole."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from orrin.memory.documents.passages import Line, lines_of

if TYPE_CHECKING:
    from bs4.element import NavigableString, Tag

_INLINE = frozenset(
    """a abbr b bdi cite code data del dfn em font i ins kbd label mark q s samp small span strong
    sub sup time tt u var td th""".split()  # noqa: SIM905 - a list literal would take a line each
)


def html_lines(markup: str) -> Iterator[Line]:
    from bs4 import BeautifulSoup
    from bs4.element import NavigableString, Tag

    block: Tag | None = None
    parts: list[str] = []

    def finished() -> Iterator[Line]:
        if block is not None:
            levels = {"title": 1} | {f"h{depth}": depth + 1 for depth in range(1, 7)}
            text = "".join(parts).strip(" |\n")
            text = text if block.name == "pre" else " ".join(text.split())
            yield from _paragraph(text, block.sourceline, levels.get(block.name, 0))
        parts.clear()

    for node in BeautifulSoup(markup, "html.parser").descendants:
        if type(node) is NavigableString:  # comments, scripts and styles are of its subclasses
            parent = _block_of(node)
            if parent is not block and parent.name != "dl":  # there it is only spacing
                yield from finished()
                block = parent
            parts.append(node)
        elif isinstance(node, Tag) and node.name in ("td", "th"):
            parts.append(" | ")
        elif isinstance(node, Tag) and node.name == "dd" and block and block.name == "dt":
            parts[:] = ["".join(parts).rstrip(": \n"), ": "]
            block = node
        elif isinstance(node, Tag) and node.name == "br":
            yield from finished()
    yield from finished()


def _paragraph(text: str, number: int | None, level: int) -> Iterator[Line]:
    if text.strip():
        yield from (replace(line, number=number, level=level) for line in lines_of(text))
        yield Line("")


def _block_of(node: "NavigableString") -> "Tag":
    """The element whose text it is part of. A cell's only paragraph is part of the row."""
    for each in node.parents:
        cell = each.parent if each.name == "p" else None
        is_cell = cell and cell.name in ("td", "th") and not _has_sibling(each)
        if each.name not in _INLINE and not is_cell:
            break
    return each


def _has_sibling(tag: "Tag") -> bool:
    return bool(tag.find_previous_sibling() or tag.find_next_sibling())
