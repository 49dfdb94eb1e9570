"""Charts as SVG: panels of lines, bands, bars, dots and marks, stacked in a figure."""

from orrin.charts.figure import Figure
from orrin.charts.panel import Panel
from orrin.charts.svg import COLOURS, MARK

__all__ = ["COLOURS", "MARK", "Figure", "Panel"]
