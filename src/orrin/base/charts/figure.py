"""Panels one above another, over a shared axis, with a title and captions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from orrin.base.charts.axes import Scale, Tick, number_ticks, time_ticks
from orrin.base.charts.panel import Panel
from orrin.base.charts.svg import FAINT, FONTS, INK, LETTER_WIDTH, element, text
from orrin.base.errors import InputError

_EDGE = 18
_HEADING, _ABOVE_PANEL, _BELOW_PANEL, _LINE = 34, 30, 26, 18


@dataclass(frozen=True)
class Figure:
    title: str
    panels: Sequence[Panel]
    zone: tzinfo | None = None
    """With a zone, places along the bottom are seconds since the epoch, and are shown as times."""
    x_label: str = ""
    captions: Sequence[str] = ()
    width: int = 1100

    def svg(self) -> str:
        """A whole document, which can also stand inside an HTML page."""
        panels = sum(_ABOVE_PANEL + panel.height + _BELOW_PANEL for panel in self.panels)
        lines = len(self.captions) + bool(self.x_label)
        return _document(
            "\n".join(self._draw()), self.width, self._top + panels + _LINE * lines + 14
        )

    def png(self) -> bytes:
        from resvg_py import svg_to_bytes

        # With no font the renderer says nothing, and leaves all text out.
        if len({svg_to_bytes(_document(text(word, 2, 14), 20, 20)) for word in ("A", "")}) == 1:
            raise InputError("a PNG needs a font, such as DejaVu Sans; install one, or draw an SVG")
        return svg_to_bytes(self.svg(), zoom=1.5)

    @property
    def _top(self) -> float:
        return _HEADING if self.title else 0

    def _draw(self) -> Iterator[str]:
        longest = max((len(t.label) for panel in self.panels for t in panel.ticks()), default=0)
        left, right = _EDGE + longest * 12 * LETTER_WIDTH + 7, self.width - 2 * _EDGE
        xs = (at for panel in self.panels if not panel.categories for at in panel.xs)
        shared = Scale.around(xs, left, right, 0.015)
        yield text(self.title, _EDGE, 28, font_size=17, font_weight="bold")
        top = self._top
        for panel in self.panels:
            if names := panel.categories:
                x = Scale(-0.6, len(names) - 0.4, left, right)
                ticks = [Tick(*each) for each in enumerate(names)]
            else:
                x, ticks = shared, self._ticks(shared)
            yield from panel.draw(x, ticks, top + _ABOVE_PANEL)
            top += _ABOVE_PANEL + panel.height + _BELOW_PANEL
        if self.x_label:
            yield text(self.x_label, (left + right) / 2, top + 10, fill=FAINT, text_anchor="middle")
            top += _LINE
        for row, caption in enumerate(self.captions, 1):
            yield text(caption, left, top + row * _LINE)

    def _ticks(self, x: Scale) -> list[Tick]:
        most = max(self.width // 95, 2)
        if self.zone:
            return time_ticks(x.low, x.high, most, self.zone)
        return number_ticks(x.low, x.high, most)


def _document(inside: str, width: float, height: float) -> str:
    return element(
        "svg",
        element("rect", width=width, height=height, fill="white") + inside,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        width=width,
        height=height,
        font_family=FONTS,
        font_size=12,
        fill=INK,
    )
