"""What is kept for the charts of checks, logs and series."""

import socket

import pytest

from orrin.base.clock import DAY
from orrin.checks.types import CheckOrder, JobEvent, Kind
from orrin.dashboard.operations import Health, Sources
from orrin.dashboard.uptime import MOST_TRIES
from orrin.senses.series.monitor import MOST_RECENT
from support.site import Site


def test_uptime_is_a_share_of_time_and_not_of_tries(world):
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server:
        check = world.agent.checks.add(f"127.0.0.1:{server.getsockname()[1]}")
        world.run(minutes=15)
    world.run(minutes=5)
    (row,) = world.agent.use(Health).checks().rows
    assert row.uptime == pytest.approx(0.75, abs=0.03)
    world.restart(hours=5)
    world.run(minutes=1)
    assert world.agent.use(Health).history(check.id).uptime == pytest.approx(0.71, abs=0.04)


def test_a_history_is_bounded_and_goes_with_its_check(world):
    for _ in range(MOST_TRIES + 5):
        world.features.checks.hear_job(JobEvent(name="dump", event="finish", seconds=2.0))
        world.run(seconds=1)
    history = world.agent.use(Health).history(1)
    assert (len(history.row.tries), history.hours[0].seconds) == (MOST_TRIES, 2.0)
    world.features.dashboard.uptime.expire(world.clock.time() + 31 * DAY)
    assert world.agent.use(Health).history(1).hours == []
    world.agent.checks.remove("dump")
    assert world.features.dashboard.uptime.tries(1) == []


@pytest.mark.parametrize(
    "order",
    [
        CheckOrder(target="dump", kind=Kind.JOB, every="0 3 * * 1-5", within="90 minutes"),
        CheckOrder(target="no-such-process", name="Worker", every="90 seconds"),
        CheckOrder(target="more than 10 500s a minute"),
    ],
)
def test_an_edit_that_touches_nothing_changes_nothing(world, order):
    world.agent.checks.add(order)
    before = world.features.checks.repository.all()
    world.agent.checks.add(world.agent.use(Health).checks().rows[0].order)
    assert world.features.checks.repository.all() == before


def test_a_series_that_was_never_saved_goes_with_its_source_too(world):
    rows = (f"2027-03-01 08:{minute:02}:00,{minute}\n" for minute in range(60))
    world.write("load.csv", "time,parcels\n" + "".join(rows))
    world.run(minutes=1)
    assert list(world.agent.use(Sources).all().series.values()) == [1]
    world.agent.unwatch(world.notes)
    world.run(minutes=1)
    assert world.agent.use(Sources).all().series == {}


def test_a_logs_patterns_are_counted_over_time_with_trouble_first(world):
    site = Site(world)
    site.serve(120)
    site.outage(60)
    chart = world.agent.use(Sources).log(str(site.access))
    assert (sum(chart.trouble), sum(chart.others)) == (48, 96)
    assert chart.trouble[-4:] == [0, 0, 48, 0]
    assert (chart.patterns[0].status, chart.patterns[-1].status) == (502, 200)


def test_a_series_keeps_its_latest_values_and_goes_with_its_source(world):
    start = world.clock.time() - 60 * 1000
    rows = (f"{world.clock.local(start + 60 * n):%F %T},{40 + n % 3}\n" for n in range(1000))
    table = world.write("load.csv", "time,parcels\n" + "".join(rows))
    world.run(minutes=1)
    (unsaved,) = world.agent.use(Sources).series(f"file:{table}").series
    world.restart()
    sources = world.agent.use(Sources)
    (chart,) = sources.series(f"file:{table}").series
    assert chart == unsaved
    assert (len(chart.points), chart.points[-1]) == (MOST_RECENT, (start + 60 * 999, 40))
    low, high = chart.usual[-1]
    assert low < 41 < high
    world.agent.unwatch(world.notes)
    world.run(minutes=5)
    assert sources.all().series == {}
