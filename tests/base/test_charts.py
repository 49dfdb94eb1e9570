from datetime import datetime
from functools import partial
from math import inf, nan
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import pytest
import resvg_py
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError
from orrin.base.charts import Figure, Panel
from orrin.base.charts.axes import number_ticks, time_ticks

BERLIN = ZoneInfo("Europe/Berlin")


def texts(figure):
    return [each.text for each in ElementTree.fromstring(figure.svg()).findall(".//{*}text")]


def labels(start, end):
    low, high = (datetime.fromisoformat(t).replace(tzinfo=BERLIN).timestamp() for t in (start, end))
    return [tick.label for tick in time_ticks(low, high, 5, BERLIN)]


@given(st.floats(-1e15, 1e15), st.floats(1e-6, 1e3))
def test_number_ticks_are_few_in_range_and_told_apart(low, share):
    high = low + max(abs(low), 1e-9) * share
    ticks = number_ticks(low, high, 6)
    assert 2 <= len(ticks) == len({tick.label for tick in ticks}) <= 7
    slack = (high - low) / 1000
    assert all(low - slack <= tick.value <= high + slack for tick in ticks)


def test_time_ticks_go_by_the_local_clock_and_calendar():
    assert labels("2027-03-28 00:30", "2027-03-28 05:10") == [
        "28 Mar 2027 01:00",
        "03:00",
        "04:00",
        "05:00",
    ]
    assert labels("2026-10-20", "2027-02-10") == ["Nov 2026", "Dec", "Jan 2027", "Feb"]
    assert labels("2026-12-30", "2027-01-02") == ["30 Dec 2026", "31 Dec", "1 Jan 2027", "2 Jan"]


@given(st.text(), st.lists(st.tuples(st.floats(), st.floats())))
def test_any_text_and_numbers_give_a_well_formed_picture(words, points):
    panel = Panel(words)
    panel.line(points, words)
    panel.bars(points)
    panel.dots(points)
    panel.band([(x, y, y) for x, y in points])
    root = ElementTree.fromstring(Figure(words, [panel], captions=[words]).svg())
    assert not any("nan" in v or "inf" in v for e in root.iter() for v in e.attrib.values())


def test_markup_stays_text():
    panel = Panel("<script>&", categories=['"a"', "b"])
    panel.bars([(0, 1), (1, 3)], "</svg>")
    assert {"<script>&", '"a"', "</svg>"} <= set(texts(Figure("", [panel])))


def test_a_gap_breaks_a_line():
    panel = Panel("")
    panel.line([(0, 0), (1, 1), (2, nan), (3, 1), (4, 0), (5, inf)])
    (path,) = ElementTree.fromstring(Figure("", [panel]).svg()).findall(".//{*}path")
    assert path.get("d").count("M") == 2


def test_a_png_shows_its_text_or_is_refused(monkeypatch):
    assert Figure("one", []).png() != Figure("two", []).png()
    fontless = partial(resvg_py.svg_to_bytes, skip_system_fonts=True)
    monkeypatch.setattr(resvg_py, "svg_to_bytes", fontless)
    with pytest.raises(InputError, match="font"):
        Figure("one", []).png()
