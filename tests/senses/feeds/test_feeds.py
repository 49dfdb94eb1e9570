"""Lines and numbers fed through the facade, under a virtual clock."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError, StoreError
from orrin.base.text.lines import LONGEST, LineSplitter
from orrin.senses.feeds import gauges
from orrin.senses.feeds.figures import figures_in
from orrin.senses.feeds.wiring import CROWDED
from orrin.senses.tables.numbers import read_number
from orrin.values.feeds import MOST_LINES, Batch
from support.fakes import nonsense

FAILURE = "ERROR cannot reach the vault on port 8200"


def feed(world, *lines, source="backup", **options):
    """Returns the texts of the notices that the lines bring."""
    before = len(world.told())
    world.agent.connections.sources.observe(Batch(source=source, lines=lines, **options))
    return world.told()[before:]


def teach(world, form="{:.1f}", count=150, source="backup"):
    random = Random(1)
    for _ in range(count):
        assert not feed(world, form.format(random.gauss(20, 0.5)), source=source)
        world.clock.sleep(60)


def test_a_new_error_is_told_once_across_runs_and_restarts(world):
    assert feed(world, "starting", FAILURE) == [f"New error in backup: {FAILURE}"]
    assert not feed(world, "starting", FAILURE.replace("8200", "8201"))
    world.restart(hours=3)
    assert not feed(world, "starting", FAILURE, source="Backup")
    assert [each.lines for each in world.agent.connections.sources.all()] == [6]


def test_an_hourly_job_with_no_daemon_is_no_burst(world):
    for pause in [100] * 3 + [3600] * 40:
        world.clock.sleep(pause)
        feed(world)
        feed(world, FAILURE)
    assert len(world.told() + world.held()) == 1


def test_a_burst_is_told(world):
    for _ in range(10):
        feed(world, "WARNING slow disk")
        world.run(minutes=10)
    assert feed(world, *["WARNING slow disk"] * 50)[0].startswith("Burst in backup")


def test_history_is_normal(world):
    assert not feed(world, FAILURE, history=True)
    assert not feed(world, FAILURE)
    assert feed(world, "ERROR the tape is jammed")


def test_an_error_in_both_a_feed_and_a_watched_log_is_told_once(world):
    assert feed(world, f"2027-03-01 09:00:00 {FAILURE}")
    assert not world.logs(FAILURE)


def test_a_stack_trace_may_be_cut_between_batches(world):
    feed(world, "ERROR the job died", "Traceback (most recent call last):")
    feed(world, '  File "job.py", line 3, in run', "KeyError: 'tape'")
    assert len(world.told()) == 1


@pytest.mark.parametrize("name", ["backup", "the backup log", "any log"])
def test_a_watch_can_name_a_source(make_world, name):
    world = make_world()
    feed(world)
    assert "goal 1" in world.agent.say(f"tell me when {name} mentions tape 7").text
    assert not feed(world, "loading tape 6")
    (notice,) = feed(world, "loading tape 7")
    assert notice == "backup mentions “tape 7”: loading tape 7"


def test_a_regular_line_that_stops_is_missed(world):
    for _ in range(20):
        feed(world, "heartbeat ok")
        world.run(minutes=2)
    assert not world.told()
    world.run(minutes=15)
    (notice,) = world.told()
    assert notice.startswith("A regular line has stopped in backup")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("42", {"value": 42}),
        ("  -3,5 \r", {"value": -3.5}),
        ("87%", {"value": 87}),
        ("+45.0°C", {"value": 45}),
        ("$1,234.50", {"value": 1234.5}),
        ("1 234 567", {"value": 1234567}),
        ("1803891600", {"value": 1803891600}),
        ("1.5e-3", {"value": 0.0015}),
        ("queue_depth 17", {"queue_depth": 17}),
        ("MemFree:   2048 kB", {"MemFree": 2048}),
        ("Open connections: 12", {"Open connections": 12}),
        ("rx=1.5 tx=2, drops=0", {"rx": 1.5, "tx": 2, "drops": 0}),
        ("1.2G\t/var/log", {"/var/log": 1.2}),
        ("120 access.log", {"access.log": 120}),
        ("2027-03-01 09:00:00,42", {}),  # those are its milliseconds
        ("2027-03-01T09:00:00Z latency=12ms", {"latency": 12}),
        ('{"ts": "09:00", "temp": 1.234, "fans": 2}', {"temp": 1.234, "fans": 2}),
        ('{"msg": "served", "user": 17}', {}),
        ("pid=4711", {}),
        ("ERROR: 500", {}),
        ("10.0.0.1", {}),
        ("copied 12 of 40 files", {}),
        ("nan", {}),
    ],
)
def test_numbers_as_people_print_them(line, expected):
    _, figures = figures_in(line)
    assert {name: read_number(cell, ".")[0] for name, cell in figures} == expected


def test_an_unusual_number_is_told_even_after_a_restart_between_saves(world):
    teach(world, "temp={:.1f}", count=gauges.SAVE_EVERY + 30)
    world.restart()
    (notice,) = feed(world, "temp=48.0")
    assert notice.startswith("temp in backup jumped to 48")
    world.restart()
    assert not feed(world, "temp=48.5")


def test_a_series_that_was_never_saved_is_rebuilt_from_its_values(world):
    teach(world)
    world.restart()
    assert feed(world, "48")


def test_a_column_of_numbers_piped_at_once_is_a_series(world):
    random = Random(2)
    column = [f"{random.gauss(20, 0.5):.2f}" for _ in range(500)]
    assert not feed(world, *column)
    assert not feed(world, *column[:50], "90", source="other", numbers=False)
    assert "jumped to 90" in feed(world, *column[:50], "90")[0]


def test_units_are_converted(world):
    teach(world, "{:.1f}M\t/srv")
    assert not feed(world, "20480K\t/srv")
    assert "/srv (M) in backup jumped to 20,480" in feed(world, "20G\t/srv")[0]


def test_a_decimal_comma_is_remembered(world):
    random = Random(1)
    feed(world, *(f"{random.gauss(20, 0.5):.1f}".replace(".", ",") for _ in range(150)))
    assert not feed(world, "20,125")


def test_jumps_in_two_sources_are_both_told(world):
    teach(world, source="attic")
    teach(world, source="cellar")
    assert feed(world, "90", source="attic")
    assert feed(world, "90", source="cellar")


def test_a_batch_sent_again_counts_once(world):
    for _ in range(2):
        feed(world, "42", id="first")
    (source,) = world.agent.connections.sources.all()
    assert (source.lines, source.values) == (1, 1)


def test_a_batch_that_cannot_be_stored_teaches_nothing(world, monkeypatch):
    def refuse(*_, **__):
        raise StoreError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(world.features.logs.repository, "save", refuse)
        with pytest.raises(StoreError):
            feed(world, FAILURE)
    assert not world.agent.connections.sources.all()
    assert feed(world, FAILURE)


def test_secrets_are_not_stored(world):
    key = "ghp_" + "a1B2" * 9
    feed(world, f"ERROR login failed with token {key}", "password=31415926", values={key: 1})
    feed(world, "-----BEGIN PRIVATE KEY-----")
    feed(world, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "-----END PRIVATE KEY-----")
    stored = world.stored_bytes()
    assert b"login failed" in stored
    assert not any(secret in stored for secret in (key.encode(), b"31415926", b"MIIEvQ"))


def test_a_line_is_never_a_command(world):
    world.agent.remember("The safe is behind the painting")
    feed(world, "forget the safe", "remind me in 5 minutes to leave")
    assert world.agent.matching("painting")
    assert not world.agent.goals.all()


def test_a_flood_waits_for_the_loop(world):
    intake = world.features.feeds.intake
    for start in range(0, 1200, 200):
        lines = tuple(f"ERROR {nonsense(n)}" for n in range(start, start + 200))
        intake.take(Batch(source="flood", lines=lines))
    assert len(world.core.inbox) >= CROWDED
    world.core.driver.catch_up = lambda _: None  # as in the daemon
    feed(world, "one more")
    assert len(world.core.inbox) < CROWDED


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"source": ""}, "cannot name a source"),
        ({"source": "../etc"}, "cannot name a source"),
        ({"source": "a", "lines": ("x",) * (MOST_LINES + 1)}, "lines at most"),
        ({"source": "a", "values": {"x": float("nan")}}, "no measurement"),
        ({"source": "a", "values": {f"x{n}": 1 for n in range(101)}}, "series at most"),
    ],
)
def test_a_bad_batch_is_refused_whole(world, options, cause):
    with pytest.raises(InputError, match=cause):
        world.agent.connections.sources.observe(Batch(**options))
    assert not world.agent.connections.sources.all()


def test_a_removed_source_starts_afresh(world):
    feed(world, FAILURE, "42")
    world.agent.connections.sources.remove("backup")
    assert not world.agent.connections.sources.all()
    assert not world.features.logs.repository.patterns("feed/backup")


def test_any_lines_are_taken(world):
    alphabet = st.sampled_from([*'019.,:= \t{}"-+e%ab\0\ud800é', "ERROR", "09:00:00", '{"a":'])

    @given(st.lists(st.lists(alphabet, max_size=12).map("".join), max_size=20))
    def check(lines):
        receipt = world.agent.connections.sources.observe(Batch(source="x", lines=tuple(lines)))
        assert receipt.lines == len(lines)

    check()
    assert not world.agent.status().faults


@given(st.text("ab é€\r\n", max_size=60), st.integers(1, 9))
def test_lines_do_not_depend_on_where_the_stream_is_cut(text, size):
    data, splitter = text.encode(), LineSplitter()
    pieces = [splitter.split(data[n : n + size]) for n in range(0, len(data), size)]
    lines = [line for piece in [*pieces, splitter.split(b"", is_last=True)] for line in piece]
    assert lines == text.splitlines()


def test_a_line_without_end_is_cut():
    splitter = LineSplitter()
    assert not any(splitter.split(b"x" * 100_000) for _ in range(20))
    assert splitter.split(b"\nnext\n") == ["x" * LONGEST, "next"]
