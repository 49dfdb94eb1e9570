import socket
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError
from orrin.base.text.durations import read_duration
from orrin.checks import metrics, rates
from orrin.checks.types import CheckOrder
from support.live import eventually
from support.site import Site


def asked_for(world):
    return [text for text in world.told() if "You asked to be told" in text]


def test_a_rate_counts_the_status_and_not_a_path_that_looks_like_it(world):
    site = Site(world)
    assert world.agent.say("Tell me if there are more than 10 404s a minute").intent == "watch"
    for _ in range(30):
        site.request("/products/404")
    site.serve(300, lambda route: (404,), requests=1)
    assert asked_for(world) == []
    site.serve(120, lambda route: (404,), requests=3)
    site.serve(300)
    opening, recovery = asked_for(world)
    assert "such lines in the last 60 seconds in access.log" in opening
    assert recovery.startswith("Over")


def test_a_query_over_a_limit_is_told_with_its_line(world):
    world.agent.checks.add("a query over 2 seconds")
    query = "LOG:  duration: {} ms  statement: SELECT * FROM orders"
    world.logs(query.format(1999.0))
    assert asked_for(world) == []
    world.logs(query.format(2500.0))
    assert "duration: 2500.0 ms" in asked_for(world)[0]


def test_lines_that_piled_up_while_orrin_was_closed_make_no_rate(world):
    world.agent.checks.add("more than 5 'failed login' in 2 minutes in app.log")
    world.agent.settle()
    world.append(*["WARNING Failed login for ada"] * 9)
    world.restart(hours=1)
    world.run(minutes=3)
    assert asked_for(world) == []
    world.logs(*["WARNING Failed login for ada"] * 9)
    assert len(asked_for(world)) == 1


@pytest.mark.parametrize(
    ("text", "fields", "window"),
    [
        ("More than 10 500s a minute", {"most": 10, "status": "500"}, 60),
        ("over 1,000 5xx errors per hour", {"most": 1000, "status": "5xx"}, 3600),
        ("at least 3 errors in 5 minutes", {"most": 2, "level": "error"}, 300),
        ("> 20 429's/min in a.log", {"most": 20, "status": "429", "log": "/a.log"}, 60),
        ("more than 2 deadlocks in a.log within an hour", {"words": "deadlock"}, 3600),
        ("requests that take longer than 500ms", {"of": "request", "slower_than": 0.5}, 60),
    ],
)
def test_rates_as_they_are_typed(text, fields, window):
    rate, seconds = rates.read(text, ["/a.log"])
    assert ({name: getattr(rate, name) for name in fields}, seconds) == (fields, window)


PIECES = "more than over 10 0 1,5 500s errors a an min minute hours query in a.log ' / 2s and"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join))
def test_any_words_are_read_or_refused(text):
    for read in (read_duration, lambda text: rates.read(text, ["/a.log"])[1]):
        try:
            assert read(text) >= 0
        except InputError as error:
            refusal = str(error)
            assert "\n" not in refusal


def test_a_counter_is_followed_as_a_rate_across_a_reset(world, service):
    total, pace = [0], [60]

    def count():
        total[0] += pace[0] + len(service.asked) % 3
        service.body = f'# TYPE hits_total counter\nhits_total{{code="200"}} {total[0]}\n'.encode()

    service.before_answering = count
    world.agent.checks.add(f"{service.url}/metrics")
    world.run(hours=2)
    total[0] = 0
    world.run(hours=1)
    assert world.told() == []
    pace[0] = 6000
    world.run(minutes=3)
    (told,) = world.told()
    assert told.startswith(
        f"hits_total{{code=200}} a second in 127.0.0.1:{service.port}/metrics jump"
    )


def test_a_page_that_holds_no_metrics_fails_and_a_vast_one_is_summed(world, service):
    assert "cannot be read" in world.agent.checks.add(f"{service.url}/metrics").detail
    page = "depth 4\n" + "".join(f'hits_total{{user="{n}"}} 1\n' for n in range(5000))
    assert metrics.samples_in(page, is_whole=True) == {
        "depth": (4, False),
        "hits_total": (5000, True),
    }


def test_a_machine_is_followed_through_node_exporter(world):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = ["prometheus-node-exporter", f"--web.listen-address={address}"]
    only = ["--collector.disable-defaults", "--collector.cpu", "--collector.meminfo"]
    with subprocess.Popen([*command, *only], stderr=subprocess.DEVNULL) as exporter:
        try:
            order = CheckOrder(target=f"{address}/metrics", name="node")
            eventually(lambda: world.agent.checks.add(order).state == "up")
            world.run(minutes=3)
        finally:
            exporter.kill()
    world.run(minutes=2)
    assert world.told() == ["node is down: the connection is refused"]
    world.restart(seconds=1)
    names = {name for (name,) in world.core.store.rows("SELECT name FROM series")}
    assert {"node_cpu_seconds_total a second", "node_memory_MemAvailable_bytes"} <= names
    assert len(names) < 5
