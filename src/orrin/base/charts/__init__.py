"""Charts as SVG: panels of lines, bands, bars, dots and marks, stacked in a figure."""

from orrin.base.charts.figure import Figure
from orrin.base.charts.panel import Panel
from orrin.base.charts.svg import COLOURS, MARK

__all__ = ["COLOURS", "MARK", "Figure", "Panel"]
