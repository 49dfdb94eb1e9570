"""The picture of a replay: what the file held, with a numbered mark at each notice."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any

from orrin.errors import InputError
from orrin.perception.series.layout import Row
from orrin.runtime.replay.stage import Told, Traced
from orrin.text.display import count, printable, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = (".png", ".svg", ".pdf")
MOST_PANELS = 6
MOST_CAPTIONS = 12
_BINS = 2000
_MOST_PATTERNS = 300
_INK, _MARK = "#2b5d8a", "#c8401e"


@dataclass(slots=True)
class Outline:
    """The lowest and highest points of a bounded number of stretches, so no spike is lost."""

    stretches: list[list[tuple[float, float]]] = field(default_factory=list)
    length: int = 1
    filled: int = 0

    def add(self, time: float, value: float) -> None:
        if not self.filled:
            if len(self.stretches) == _BINS:
                pairs = zip(self.stretches[::2], self.stretches[1::2], strict=True)
                self.stretches = [[min(a[0], b[0]), max(a[1], b[1])] for a, b in pairs]
                self.length *= 2
            self.stretches.append([(value, time), (value, time)])
        low, high = self.stretches[-1]
        self.stretches[-1] = [min(low, (value, time)), max(high, (value, time))]
        self.filled = (self.filled + 1) % self.length

    def points(self) -> list[tuple[float, float]]:
        return sorted({(time, value) for stretch in self.stretches for value, time in stretch})


@dataclass(slots=True)
class Raster:
    """Which patterns came in each of a bounded number of stretches of a log."""

    ranks: dict[int | str, int] = field(default_factory=dict)
    """By first appearance. Those past the limit share the last."""
    cells: set[tuple[int, int]] = field(default_factory=set)
    length: int = 1

    def add(self, record: Traced) -> None:
        if len(self.ranks) < _MOST_PATTERNS:
            self.ranks.setdefault(record.pattern, len(self.ranks) + 1)
        if record.line > self.length * _BINS // 2:
            self.cells = {(stretch // 2, rank) for stretch, rank in self.cells}
            self.length *= 2
        self.cells.add((record.line // self.length, self.ranks.get(record.pattern, _MOST_PATTERNS)))


class Picture:
    def __init__(self, path: Path, title: str, zone: tzinfo) -> None:
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"cannot draw {path}: its name must end in {', '.join(FORMATS)}")
        if not path.parent.is_dir():
            raise InputError(f"cannot draw {path}: there is no folder {path.parent}")
        self._path = path
        self._title = printable(title)
        self._zone = zone
        self._outlines: dict[str, Outline] = defaultdict(Outline)
        self._raster = Raster()

    def add_row(self, row: Row) -> None:
        for name, value in row.values:
            self._outlines[name].add(row.time, value)

    def add_record(self, record: Traced) -> None:
        self._raster.add(record)

    def draw(self, notices: Sequence[Told]) -> None:
        import matplotlib  # slow, and only `--plot` needs it
        from matplotlib.figure import Figure

        names = self._chosen(notices)
        captions = _captions(notices)
        heights = [*([2.0] * len(names) or [4.0]), 0.1 + 0.19 * len(captions)]
        style: Any = {"text.parse_math": False, "date.converter": "concise"}
        with matplotlib.rc_context(style), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            figure = Figure(figsize=(11, sum(heights) + 0.8), layout="constrained")
            figure.suptitle(f"{self._title}: {count(len(notices), 'notice')}", x=0.01, ha="left")
            grid = figure.add_gridspec(len(heights), height_ratios=heights)
            panel = None
            for row, name in enumerate(names):
                panel = figure.add_subplot(grid[row], sharex=panel)
                self._draw_series(panel, name, notices)
            if not names:
                self._draw_patterns(figure.add_subplot(grid[0]), notices)
            legend = figure.add_subplot(grid[-1])
            legend.set_axis_off()
            legend.text(0, 1, "\n".join(captions), va="top", size=9).set_in_layout(False)
            try:
                figure.savefig(self._path, dpi=120)
            except OSError as error:
                raise InputError(f"cannot draw {self._path}: {error.strerror}") from None

    def _chosen(self, notices: Sequence[Told]) -> list[str]:
        """Those that were told of, if there is not room for all."""
        names = sorted(self._outlines, key=lambda name: not any(_names(n, name) for n in notices))
        return [name for name in self._outlines if name in names[:MOST_PANELS]]

    def _draw_series(self, panel: "Axes", name: str, notices: Sequence[Told]) -> None:
        points = self._outlines[name].points()
        times: Any = [datetime.fromtimestamp(time, self._zone) for time, _ in points]
        panel.plot(times, [value for _, value in points], color=_INK, linewidth=0.7)
        marks = {n: notice.time for n, notice in enumerate(notices, 1) if _names(notice, name)}
        _finish(panel, shorten(printable(name), 100), marks)

    def _draw_patterns(self, panel: "Axes", notices: Sequence[Told]) -> None:
        cells, length = sorted(self._raster.cells), self._raster.length
        lines, ranks = [stretch * length for stretch, _ in cells], [rank for _, rank in cells]
        panel.scatter(lines, ranks, s=5, color=_INK, linewidths=0, rasterized=True)
        panel.set_xlabel("line")
        marks = {number: notice.line for number, notice in enumerate(notices, 1)}
        _finish(panel, "patterns, in order of first appearance", marks)


def _finish(panel: "Axes", title: str, marks: Mapping[int, Any]) -> None:
    """`marks` gives the place of each notice along the axis, by its number."""
    panel.set_title(title, loc="left", size=10)
    panel.spines[["top", "right"]].set_visible(False)
    for number, place in marks.items():
        panel.axvline(place, color=_MARK, linewidth=2, alpha=0.35, zorder=0)
        if number <= MOST_CAPTIONS:
            height = 0.98 - 0.1 * ((number - 1) % 3)  # neighbours would overlap
            along = panel.get_xaxis_transform()
            panel.text(place, height, f" {number}", color=_MARK, va="top", transform=along)


def _names(notice: Told, name: str) -> bool:
    return f"\n{name} in " in f"\n{notice.text}"


def _captions(notices: Sequence[Told]) -> list[str]:
    captions = []
    for number, notice in enumerate(notices[:MOST_CAPTIONS], 1):
        headline = shorten(printable(notice.text.partition("\n")[0]), 125)
        captions.append(f"{number}. {notice.time:%Y-%m-%d %H:%M}  {headline}")
    if len(notices) > MOST_CAPTIONS:
        captions.append(f"and {len(notices) - MOST_CAPTIONS:,} more")
    return captions
