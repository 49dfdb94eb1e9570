import json
from collections import Counter

import pytest

from orrin.senses.logs import history
from orrin.senses.logs.activity import Sign
from orrin.senses.logs.records import Parser
from support.site import Site


def totals(world, since=0, **only):
    found = world.features.logs.history.totals(since)
    return sum(t.lines for t in found if all(getattr(t, k) == v for k, v in only.items()))


def test_lines_are_counted_exactly_by_status_route_and_time(world):
    site = Site(world)
    site.serve(120, lambda route: (502 if route == "/cart" else 200,))
    world.restart(hours=1)
    since = world.clock.time()
    site.serve(60, lambda route: (503,))
    assert totals(world, status=502, route="/cart") == 24
    assert totals(world, status=200) == 72
    assert (totals(world, since), totals(world, since, status=503)) == (48, 48)


def test_old_counts_are_kept_by_the_hour_and_then_dropped(world):
    for _ in range(5):
        world.logs("ERROR the queue is stuck")
        world.run(minutes=2)
    table = world.features.logs.history
    table.expire(world.clock.time() + 2 * history.BY_MINUTE_FOR)
    assert [(each.lines, each.last - each.first) for each in table.totals(0)] == [(5, 0)]
    table.expire(world.clock.time() + 2 * history.KEPT_FOR)
    assert (table.totals(0), table.excerpts()) == ([], [])


def test_past_lines_count_at_their_own_time_and_only_once(world, tmp_path):
    log = tmp_path / "old.log"
    log.write_text("2027-02-28 10:00:00 ERROR no room\n2027-03-01 08:00:00 ERROR no room\n")
    for _ in range(2):
        world.agent.watch(log)
        world.agent.settle()
        world.agent.unwatch(log)
    assert (totals(world), totals(world, world.clock.time() - 7200)) == (2, 1)


def test_an_error_keeps_its_number_neighbours_and_details_across_reads(world):
    world.logs(*(f"INFO step {name}" for name in "abcde"))
    world.restart(seconds=1)
    world.logs("INFO one", "INFO two", "ERROR:  deadlock detected", "DETAIL:  Process 7 waits")
    for name in ("three", "four", "five", "six"):
        world.logs(f"INFO {name}")
    (excerpt,) = world.features.logs.history.excerpts([Sign.ERROR])
    sample = excerpt.sample
    assert sample.number == 8
    words = [line.split()[-1] for line in (*sample.before, *sample.details, *sample.after)]
    assert words == ["one", "two", "waits", "three", "four", "five"]


def test_one_line_with_two_exceptions_is_two_errors(world):
    with world.log.open("a") as file:
        for thrown in ("KeyError: 'a'", "OSError: no room", "KeyError: 'b'"):
            file.write("2027-03-01 09:00:00 ERROR request failed\n")
            file.write(f"Traceback (most recent call last):\n  File 'a.py'\n{thrown}\n")
    world.agent.settle()
    samples = (each.sample for each in world.features.logs.history.excerpts())
    counted = Counter({each.exception: each.lines for each in samples})
    assert counted == {"KeyError: 'a'": 2, "OSError: no room": 1}


@pytest.mark.parametrize(
    "fields",
    [
        {"duration": 2.5},
        {"Duration": 2_500_000_000},
        {"request_time": "2.500"},
        {"responseTime": 2500},
        {"http": {"latency_ms": 2500}},
        {"latency": "2.5s"},
    ],
)
def test_a_json_record_gives_its_response_time(fields):
    record = Parser().parse(json.dumps({"method": "GET", "uri": "/", "status": 200, **fields}))
    assert record.seconds == pytest.approx(2.5)


def test_a_forgotten_word_does_not_return_when_its_log_is_watched_again(world):
    world.logs("ERROR no parcel for Zelenka")
    world.agent.forget("Zelenka")
    world.agent.unwatch(world.log)
    world.agent.watch(world.log)
    assert world.logs("ERROR the queue is stuck")
    assert b"elenka" not in world.stored_bytes()
