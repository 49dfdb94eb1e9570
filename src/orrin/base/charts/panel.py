"""One chart: what is drawn in it, over a scale of values."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import nan

from orrin.base.charts.axes import Scale, Tick, number_ticks
from orrin.base.charts.svg import COLOURS, FAINT, GRID, LETTER_WIDTH, MARK, element, number, text

Point = tuple[float, float]
_Layer = Callable[[Scale, Scale], str]

_LARGEST = 1e300
_MARK_ROWS = 3


@dataclass
class Panel:
    """A point that is not finite is left out, and breaks a line. A `label` adds to the legend."""

    title: str
    height: float = 150
    y_range: tuple[float, float] | None = None
    """Values that the axis takes in, besides those that are drawn."""
    categories: Sequence[str] = ()
    """Names for the places 0, 1, 2… along the bottom. Such a panel shares no axis."""
    xs: list[float] = field(default_factory=list, init=False)
    _ys: list[float] = field(default_factory=list, init=False)
    _layers: list[_Layer] = field(default_factory=list, init=False)
    _legend: dict[str, str] = field(default_factory=dict, init=False)
    _marks: int = field(default=0, init=False)

    def line(
        self, points: Iterable[Point], label: str = "", *, colour: str = "", width: float = 1.2
    ) -> None:
        runs = [list(run) for is_drawn, run in groupby(points, _is_finite) if is_drawn]
        colour = self._take([point for run in runs for point in run], label, colour)
        self._layers.append(lambda x, y: _stroke(runs, x, y, colour, width))

    def dots(
        self, points: Iterable[Point], label: str = "", *, colour: str = "", size: float = 3
    ) -> None:
        self.line(
            (p for point in points for p in (point, (nan, nan))),
            label,
            colour=colour,
            width=size,
        )

    def band(
        self, spans: Iterable[tuple[float, float, float]], label: str = "", *, colour: str = ""
    ) -> None:
        """Each span is a place, and the low and high values there."""
        kept = list(filter(_is_finite, spans))
        edge = [(at, low) for at, low, _ in kept] + [(at, high) for at, _, high in reversed(kept)]
        colour = self._take(edge, label, colour)
        self._layers.append(
            lambda x, y: element("polygon", points=_places(edge, x, y), fill=colour, opacity=0.18)
        )

    def bars(
        self, points: Iterable[Point], label: str = "", *, colour: str = "", width: float = 0.8
    ) -> None:
        """They rise from zero. `width` is in the units of the bottom axis."""
        outlines = [
            [(at + side * width / 2, y) for side, y in ((-1, 0), (-1, top), (1, top), (1, 0))]
            for at, top in filter(_is_finite, points)
        ]
        colour = self._take([corner for each in outlines for corner in each], label, colour)
        self._layers.append(lambda x, y: element("path", d=_path(outlines, x, y), fill=colour))

    def level(self, value: float, label: str = "", *, colour: str = MARK) -> None:
        """A dashed line across, such as a target."""
        self._ys.append(value)
        self._take([], label, colour)
        self._layers.append(
            lambda x, y: _rule(x.start, y(value), x.end, y(value), colour, stroke_dasharray="5 4")
        )

    def mark(self, at: float, label: str = "", *, colour: str = MARK) -> None:
        """A line from top to bottom, with its label beside it."""
        self.xs.append(at)
        drop = 11 + 14 * (self._marks % _MARK_ROWS)  # neighbours would overlap
        self._marks += 1

        def draw(x: Scale, y: Scale) -> str:
            rule = _rule(x(at), y.start, x(at), y.end, colour, stroke_width=2.5, opacity=0.35)
            halo = {"stroke": "white", "stroke_width": "3", "paint_order": "stroke"}
            return rule + text(label, x(at) + 5, y.end + drop, fill=colour, **halo) * bool(label)

        self._layers.append(draw)

    def scale(self, top: float) -> Scale:
        return Scale.around([*self._ys, *(self.y_range or ())], top + self.height, top, 0.05)

    def ticks(self) -> list[Tick]:
        y = self.scale(0)
        return number_ticks(y.low, y.high, max(round(self.height / 28), 3))

    def draw(self, x: Scale, along: Sequence[Tick], top: float) -> Iterator[str]:
        y = self.scale(top)
        yield text(self.title, x.start, top - 9, font_size=13, font_weight="bold")
        yield from self._draw_legend(x.end, top - 9)
        for value, label in self.ticks():
            yield _rule(x.start, y(value), x.end, y(value), GRID)
            yield text(label, x.start - 7, y(value) + 4, fill=FAINT, text_anchor="end")
        yield _rule(x.start, y.start, x.end, y.start, FAINT)
        for value, label in along:
            yield _rule(x(value), y.start, x(value), y.start + 4, FAINT)
            yield text(label, x(value), y.start + 17, fill=FAINT, text_anchor="middle")
        yield from (layer(x, y) for layer in self._layers)

    def _draw_legend(self, right: float, baseline: float) -> Iterator[str]:
        for label, colour in reversed(self._legend.items()):
            right -= len(label) * 12 * LETTER_WIDTH + 26
            yield element("rect", x=right, y=baseline - 9, width=10, height=10, rx=2, fill=colour)
            yield text(label, right + 14, baseline)

    def _take(self, points: Sequence[Point], label: str, colour: str) -> str:
        """Make room for the points, and return their colour: by default, the next one."""
        self.xs += (at for at, _ in points)
        self._ys += (value for _, value in points)
        colour = colour or self._legend.get(label) or COLOURS[len(self._legend) % len(COLOURS)]
        if label:
            self._legend[label] = colour
        return colour


def _is_finite(values: Sequence[float]) -> bool:
    return all(abs(value) < _LARGEST for value in values)


def _places(points: Sequence[Point], x: Scale, y: Scale) -> str:
    return " ".join(f"{number(x(at))},{number(y(value))}" for at, value in points)


def _path(runs: Sequence[Sequence[Point]], x: Scale, y: Scale) -> str:
    """A run of one point gets no length, which a round cap shows as a dot."""
    return "".join(f"M{_places(run, x, y)}{'h0' * (len(run) == 1)}" for run in runs)


def _stroke(runs: Sequence[Sequence[Point]], x: Scale, y: Scale, colour: str, width: float) -> str:
    rounded = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    path = _path(runs, x, y)
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width, **rounded)


def _rule(x1: float, y1: float, x2: float, y2: float, colour: str, **style: str | float) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **style)
