import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base import codec
from orrin.senses.series.incidents import Incidents
from orrin.senses.series.misses import Miss, Way
from orrin.senses.series.series import Series
from orrin.senses.series.shapes import Shapes
from support.tables import MONDAY, daily, rows


def incidents(pairs, series=None):
    """The day on which each began, and in what way."""
    series = series or Series()
    misses = ((time, series.see(value, time.timestamp())) for time, value in pairs)
    return [((time - MONDAY).total_seconds() / 86400, miss.way) for time, miss in misses if miss]


def hour(day):
    return round(day % 1 * 24, 6)


def after(day, found):
    return [(when, way) for when, way in found if when >= day]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("value", [lambda day: 50, lambda day: 50 + 20 * day])
def test_noise_and_steady_growth_are_no_news(value, seed):
    assert after(1, incidents(rows(value, days=14, minutes=5, seed=seed))) == []


def test_a_value_that_is_ordinary_at_night_is_news_at_noon_and_is_not_expected_again():
    found = incidents(rows(lambda day: 60 if 9.5 <= day < 9.55 else daily(day), days=30))
    assert after(2, found) == [(9.5, "hour")]


def test_weekends_are_learned_and_a_working_day_that_looks_like_one_is_news():
    def office(day):
        working = day % 7 < 5 and int(day) != 30 and 9 <= hour(day) < 17
        return 80 if working else 10

    ((when, way),) = after(14, incidents(rows(office, days=42)))
    assert (int(when), way) == (30, "week")


def test_a_nightly_backup_falls_silent_until_it_is_missed():
    def load(day):
        backing_up = 2 <= hour(day) < 3 and int(day) != 12
        return 5 + backing_up * (70 + int(day) % 5 * 3)

    ((when, _),) = after(3, incidents(rows(load, days=15, minutes=5)))
    assert when == pytest.approx(12 + 2 / 24)


@pytest.mark.parametrize("shift", [2, 20, -20])
def test_a_level_shift_is_news_once_and_then_normal(shift):
    ((when, _),) = incidents(rows(lambda day: 50 + shift * (day >= 6), days=20, minutes=5))
    assert 6 <= when < 6.2


def test_one_huge_spike_does_not_hide_a_smaller_one_later():
    spikes = {10: 5000, 13: 40}
    found = incidents(rows(lambda day: 50 + spikes.get(day, 0), days=15, minutes=5))
    assert [when for when, _ in found] == [10, 13]


def test_an_incident_that_comes_again_days_later_is_news_again():
    found = incidents(rows(lambda day: 50 + 40 * (day in (3, 6)), days=8))
    assert [when for when, _ in found] == [3, 6]


@pytest.mark.parametrize("start", range(1500, 1600, 20))
def test_a_long_incident_does_not_hide_the_next_wherever_it_falls(start):
    def load(day):
        row = round(day * 288)
        return 50 + 90 * (start <= row < start + 30) + 40 * (row == 2592)

    found = incidents(rows(load, days=10, minutes=5))
    assert [(round(when * 288), way) for when, way in found] == [(start, "jump"), (2592, "jump")]


@pytest.mark.parametrize("lasts", [0.1, 0.5, 1])
def test_the_end_of_an_incident_is_not_another(lasts):
    found = incidents(rows(lambda day: 50 - 40 * (5 <= day < 5 + lasts), days=10, minutes=5))
    assert found == [(5, "jump")]


def test_a_fall_from_an_incident_to_far_below_the_old_level_is_another():
    found = incidents(rows(lambda day: 50 if day < 5 else 90 * (day < 5.5), days=6, minutes=5))
    assert found == [(5, "jump"), (5.5, "jump")]


def test_a_spike_on_the_first_day_does_not_hide_a_smaller_one_on_the_second():
    spikes = {0.25: 90, 1.75: 30}
    found = incidents(rows(lambda day: 50 + spikes.get(day, 0), days=2, minutes=5))
    assert [when for when, _ in found] == [0.25, 1.75]


@pytest.mark.parametrize(
    ("misses", "begun"),
    [
        ({0: Way.JUMP, 1: Way.JUMP}, []),
        ({0: Way.JUMP, 5: Way.SHIFT}, [5]),
        ({0: Way.DRIFT, 5: Way.SWELL}, []),
        ({0: Way.JUMP, 20: Way.SHIFT}, []),
    ],
)
def test_slight_misses_add_up_if_different_detectors_make_them_together(misses, begun):
    judge = Incidents().judge
    seen = [[Miss(misses[row], 1.15, seen=9)] if row in misses else [] for row in range(30)]
    assert [row for row, each in enumerate(seen) if judge(each, 9, 60 * row)] == begun


def test_vigilance_falls_until_noise_is_seldom_a_new_shape():
    shapes, random = Shapes(), Random(0)
    errors = [shapes.see(random.gauss(50, 5), hour=0)[0] for _ in range(2000)]
    assert sum(map(bool, errors[1000:])) < 500


def test_a_series_saved_without_a_detector_gains_it():
    pairs = rows(lambda day: 50 + 40 * (day == 9), days=10)
    incidents(pairs[:300], series := Series())
    saved = json.loads(codec.dump(series))
    for way in "jitter", "shape":
        for part in saved["forecasts"], *map(saved["forecasts"].get, ("extremes", "unlearned")):
            del part[way]
    resumed = codec.load(Series, json.dumps(saved))
    assert incidents(pairs[300:], resumed) == [(9, "jump")]
    assert resumed.forecasts.shape.is_ready


def test_a_series_that_is_saved_and_loaded_carries_on_exactly_and_stays_small():
    pairs = rows(lambda day: daily(day) + 50 * (day == 190), days=400)
    whole, first = Series(), Series()
    expected = incidents(pairs, whole)
    before = incidents(pairs[:9000], first)
    resumed = codec.load(Series, codec.dump(first))
    assert before + incidents(pairs[9000:], resumed) == expected
    assert resumed == whole
    assert len(codec.dump(whole)) < 1.01 * len(codec.dump(first)) < 40_000


@given(st.lists(st.tuples(st.floats(-1e100, 1e100), st.floats(0, 4e9)), min_size=1, max_size=40))
def test_any_values_in_any_order_can_be_learned_and_saved(pairs):
    series = Series()
    for value, time in [pairs[0]] * 30 + pairs:
        series.see(value, time)
    assert codec.load(Series, codec.dump(series)) == series


@pytest.mark.parametrize(("slow", "told"), [(2, []), (3, [302])])
def test_a_departure_can_be_asked_to_last(slow, told):
    series = Series()
    values = [50 + row % 3 + 900 * (300 <= row < 300 + slow) for row in range(320)]
    assert [row for row, v in enumerate(values) if series.see(v, 30 * row, lasting=3)] == told
