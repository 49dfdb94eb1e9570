"""The picture of a replay: what the file held, with a numbered mark at each notice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from orrin.base.charts import Figure, Panel
from orrin.base.errors import InputError
from orrin.base.text.display import count, printable, shorten
from orrin.replay.stage import Told, Traced
from orrin.senses.tables.layout import Row

FORMATS = (".png", ".svg")
MOST_PANELS = 6
MOST_CAPTIONS = 12
_BINS = 2000
_MOST_PATTERNS = 300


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
            raise InputError(f"cannot draw {path}: its name must end in {' or '.join(FORMATS)}")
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
        series = [self._series(name, notices) for name in self._chosen(notices)]
        figure = Figure(
            f"{self._title}: {count(len(notices), 'notice')}",
            series or [self._patterns(notices)],
            zone=self._zone if series else None,
            x_label="" if series else "line",
            captions=_captions(notices),
        )
        is_png = self._path.suffix.lower() == ".png"
        try:
            self._path.write_bytes(figure.png() if is_png else figure.svg().encode())
        except OSError as error:
            raise InputError(f"cannot draw {self._path}: {error.strerror}") from None

    def _chosen(self, notices: Sequence[Told]) -> list[str]:
        """Those that were told of, if there is not room for all."""
        names = sorted(self._outlines, key=lambda name: not any(_names(n, name) for n in notices))
        return [name for name in self._outlines if name in names[:MOST_PANELS]]

    def _series(self, name: str, notices: Sequence[Told]) -> Panel:
        panel = Panel(shorten(name, 100))
        panel.line(self._outlines[name].points(), width=1)
        _mark(panel, {n: t.time.timestamp() for n, t in enumerate(notices, 1) if _names(t, name)})
        return panel

    def _patterns(self, notices: Sequence[Told]) -> Panel:
        panel = Panel("patterns, in order of first appearance", height=360, y_range=(0, 10))
        length = self._raster.length
        panel.dots((stretch * length, rank) for stretch, rank in sorted(self._raster.cells))
        _mark(panel, {number: notice.line for number, notice in enumerate(notices, 1)})
        return panel


def _mark(panel: Panel, places: Mapping[int, float]) -> None:
    """`places` gives the place of each notice along the axis, by its number."""
    for number, place in places.items():
        panel.mark(place, str(number) if number <= MOST_CAPTIONS else "")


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
