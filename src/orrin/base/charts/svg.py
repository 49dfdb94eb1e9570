"""SVG elements, in which text stays text."""

import re
from html import escape

from orrin.base.text.display import printable

COLOURS = ("#2b5d8a", "#d9822b", "#3d8b63", "#8a5aa8", "#b0476b", "#6b7280")
MARK = "#c8401e"
INK, FAINT, GRID = "#1f2933", "#59636e", "#e6e9ed"
FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', 'Noto Sans', Ubuntu, sans-serif"
LETTER_WIDTH = 0.56
"""Roughly, as a share of the font's size."""

_NOT_XML = re.compile("[\ufffe\uffff]")


def element(tag: str, inside: str = "", /, **attributes: str | float) -> str:
    """`inside` is markup.

    >>> element("line", x1=1.26, stroke_width=2)
    '<line x1="1.26" stroke-width="2"/>'
    """
    pairs = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else number(value)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{pairs}>{inside}</{tag}>" if inside else f"<{tag}{pairs}/>"


def text(words: str, x: float, y: float, **attributes: str | float) -> str:
    safe = escape(_NOT_XML.sub("\ufffd", printable(words)), quote=False)
    return element("text", safe, x=x, y=y, **attributes)


def number(value: float) -> str:
    return f"{round(value, 2):g}"
