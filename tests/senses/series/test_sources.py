"""What is told of a whole table, as `orrin replay` plays it."""

from datetime import timedelta
from random import Random

import pytest

from support.tables import MONDAY, replayed


@pytest.fixture
def told(tmp_path):
    def play(columns, rows):
        """Each column is a function of the row, and rows are five minutes apart."""
        lines = [",".join(["time", *columns])]
        for row in range(rows):
            cells = (str(value(row)) for value in columns.values())
            lines.append(",".join([f"{MONDAY + timedelta(minutes=5 * row):%F %R}", *cells]))
        (path := tmp_path / "app.csv").write_text("\n".join(lines) + "\n")
        return [notice.text for notice in replayed(path)]

    return play


def counter(gain, resets=()):
    totals = [1_000_000]
    for row in range(1, 3000):
        totals.append((0 if row in resets else totals[-1]) + round(gain(row)))
    return totals.__getitem__


def restless(random):
    """Latencies with long tails, of which one or another is always setting a record."""
    return {f"latency {n}": lambda row: round(20 + random.paretovariate(2), 2) for n in range(60)}


@pytest.mark.parametrize("seed", range(2))
def test_a_restless_source_says_next_to_nothing(told, seed):
    assert len(told(restless(Random(seed)), rows=600)) <= 1


def test_a_lasting_slowdown_in_a_restless_source_is_told(told):
    columns = restless(random := Random(0))
    columns["checkout"] = lambda row: round(random.gauss(50, 4) * (5 if row >= 400 else 1), 2)
    assert sum(text.startswith("checkout in app.csv jumped") for text in told(columns, 408)) == 1


def test_one_spike_in_a_wide_but_calm_source_is_told_at_once(told):
    random = Random(0)
    columns = {f"load {n}": lambda row: round(random.gauss(50, 2), 2) for n in range(40)}
    columns["queue"] = lambda row: round(random.gauss(50, 2) + 90 * (row == 299), 2)
    (text,) = told(columns, rows=300)
    assert text.startswith("queue in app.csv jumped")


@pytest.mark.parametrize(("row", "notices"), [(30, 0), (300, 1)])
def test_one_count_more_is_news_only_of_a_series_that_is_well_known(told, row, notices):
    assert len(told({"workers": lambda n: 40 + (n == row)}, rows=row + 5)) == notices


def test_a_series_that_starts_to_flap_within_its_usual_range_is_told(told):
    random = Random(0)

    speeds = [random.uniform(40, 60) for _ in range(60)]

    def fan(row):
        return round(random.gauss(speeds[row // 31], 0.5) + (row >= 1500) * 3 * (-1) ** row, 2)

    erratic = "fan in app.csv has become erratic, around a level of about"
    texts = told({"fan": fan}, rows=1550)
    assert [text for text in texts if text.startswith(erratic)] == [texts[-1]]


def test_usual_values_in_an_unusual_order_are_told(told):
    random = Random(0)
    cycle = ([10] * 13 + [40] * 12) * 60
    cycle[1420] = 10
    (text,) = told({"pump": lambda row: round(random.gauss(cycle[row], 1), 2)}, len(cycle))
    assert text.startswith("pump in app.csv has moved in an unfamiliar way: it is now")


def test_a_reset_is_no_news_and_a_surge_three_days_later_is(told):
    random = Random(0)
    hits = counter(lambda row: random.gauss(500, 20) * (5 if 1764 <= row < 1770 else 1), [900])
    (text,) = told({"hits": hits}, rows=2000)
    assert text.startswith("The gain a minute of hits in app.csv jumped to")


@pytest.mark.parametrize("gain", [lambda r: r.gauss(500, 20), lambda r: r.random() < 0.5])
def test_a_counter_that_stops_is_told_once(told, gain):
    random = Random(0)
    (text,) = told({"jobs": counter(lambda row: gain(random) * (row < 700))}, rows=1200)
    assert text.startswith("jobs in app.csv has stopped counting")


@pytest.mark.parametrize("seed", [5, 10, 11])
def test_a_counter_that_seldom_rises_has_not_stopped_just_after_a_rise(told, seed):
    random = Random(seed)
    texts = told({"errors": counter(lambda row: random.random() < 0.02)}, rows=2500)
    assert [text for text in texts if "stopped" in text] == []


@pytest.mark.parametrize("seed", range(3))
def test_a_count_that_is_mostly_zero_is_not_erratic_and_does_not_drop_to_zero(told, seed):
    random = Random(seed)
    texts = told({"fails": lambda row: 30 if row == 3900 else int(random.random() < 0.02)}, 3901)
    assert [text for text in texts if "erratic" in text or "dropped" in text] == []
    assert texts[-1].startswith("fails in app.csv jumped to 30")


def test_a_gauge_that_began_by_rising_is_still_a_gauge(told):
    (text,) = told(
        {"heat": lambda row: min(row, 40) + 50 - row % 2 * (row > 40) + 60 * (row == 200)}, 300
    )
    assert text.startswith("heat in app.csv jumped to 150")


def test_a_column_that_goes_blank_is_told_once_and_one_that_often_is_blank_is_not(told):
    random = Random(0)
    columns = {
        "load": lambda row: 5 + row % 2,
        "heat": lambda row: 20 + row % 2 if row < 400 else "",
        "rain": lambda row: 3 + row % 2 if random.random() < 0.2 else "",
    }
    (text,) = told(columns, rows=600)
    assert text.startswith("heat in app.csv has gone blank")
