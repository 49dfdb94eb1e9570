"""New errors, bursts and silences in a live log."""

from random import Random

import pytest

from orrin.base.clock import HOUR
from orrin.senses.logs import reader
from orrin.senses.logs.rhythm import Rhythm
from support.fakes import nonsense

TRACE = [
    "2027-03-01 09:00:00 ERROR job crashed",
    "Traceback (most recent call last):",
    '  File "a.py", line 3, in run',
    "    load()",
    "KeyError: 'id'",
]
TRACES = {
    "python": TRACE,
    "bare python": TRACE[1:],
    "chained": [
        *TRACE,
        "",
        "During handling of the above exception, another exception occurred:",
        *TRACE[1:4],
        "shop.Unavailable: try later",
    ],
    "syslog": [f"Mar  1 09:00:00 box shop[7]: {line}" for line in TRACE[1:]],
    "java": [
        "09:00:00.120 [main] ERROR org.shop.Main - request failed",
        "java.lang.IllegalStateException: no pool",
        "\tat org.shop.Pool.get(Pool.java:12)",
        "Caused by: java.io.IOException: broken pipe",
        "\t... 4 more",
    ],
    "go": [
        "panic: runtime error: index out of range [3] with length 3",
        "",
        "goroutine 1 [running]:",
        "main.handleError(0x1)",
        "\t/src/main.go:12 +0x1d",
        "exit status 2",
    ],
    "node": ["TypeError: x is not a function", "    at run (/a.js:1:2) {", "  code: 'E1'", "}"],
}


def write(world, *lines):
    with world.log.open("a") as file:
        file.writelines(f"{line}\n" for line in lines)
    world.agent.settle()


def beat(world, times, line="INFO heartbeat ok", **every):
    for _ in range(times):
        world.append(line)
        world.run(**every or {"minutes": 1})


@pytest.mark.parametrize("language", TRACES)
def test_a_trace_is_one_notice_wherever_the_reads_fall(make_world, language):
    trace = TRACES[language]
    whole, split = make_world(), make_world()
    for first, second in [(whole, split), (split, whole)]:
        write(first, *trace)
        for line in trace:
            write(second, line)
            second.restart()
        assert [len(world.told()) for world in (whole, split)] == [1, 1]


def test_a_known_error_with_a_new_exception_is_new_even_across_reads(world):
    write(world, *TRACE)
    for line in [*TRACE[:-1], "OSError: no room"]:
        write(world, line)
    assert world.told()[1:] == [
        "New error in app.log: 2027-03-01 09:00:00 ERROR job crashed — OSError: no room"
    ]


def test_a_syslog_line_that_ends_in_brackets_is_no_frame_of_the_error_before_it(world):
    write(world, "Mar  1 09:00:00 box shop[7]: sync failed")
    write(world, "Mar  1 09:00:01 box su[8]: pam_unix(su:auth): authentication failure (uid=0)")
    assert len(world.told()) == 2


def test_a_new_error_every_minute_is_no_glut(world):
    for number in range(20):
        world.append(f"ERROR {nonsense(number)}")
        world.run(minutes=1)
    assert len(world.told()) == 20


def test_repeats_with_other_names_bring_no_second_notice(world):
    for batch in range(20):
        names = (nonsense(batch * 50 + n, 1) for n in range(50 if batch else 1))
        world.logs(*(f"ERROR cannot sync mailbox for {name} (id {batch})" for name in names))
        world.run(seconds=40)
    assert (len(world.told()), world.held()) == (1, [])


def test_a_new_line_happens_now_whatever_its_stamp_says(world):
    write(world, "2001-01-01 00:00:00 ERROR disk on fire", "2099-01-01 00:00:00 INFO fine")
    assert [notice.time for notice in world.agent.notices()] == [world.clock.now()]


def test_errors_beyond_the_cap_are_counted_and_not_dropped(world, monkeypatch):
    monkeypatch.setitem(reader.MOST_NAMED, "log.error", 2)
    (notice,) = world.logs(*(f"ERROR {nonsense(number)}" for number in range(30)))
    assert "27 more new kinds" in notice.text


def test_the_registers_dumped_after_an_error_are_held(world):
    assert world.logs("ERROR unable to handle page fault")
    assert not world.logs("ERROR stack pointer: 0x00007f3a")
    assert "stack pointer" in world.held()[0]
    world.run(hours=1)
    assert world.logs("ERROR link register: 0x00007f3a")


@pytest.mark.parametrize("level", ["INFO", "WARN", "ERROR"])
def test_a_burst_is_one_notice(world, level):
    line = f"{level} upstream answered slowly"
    beat(world, 25, line, minutes=2)
    before = len(world.told())
    for _ in range(5):
        world.logs(*[line] * 150, *[f"{line} again"] * (level != "ERROR"))
        world.run(seconds=30)
    (text,) = world.told()[before:]
    assert text.startswith("Burst in app.log")
    assert "up to 1 is usual" in text


def test_a_burst_that_comes_every_night_is_soon_left_alone(world):
    told_on = []
    for night in range(4):
        beat(world, 72, "WARN disk is slow", minutes=20 + 0.1 * (night % 2))
        told_on += [night] * len(world.logs(*["WARN disk is slow"] * 200))
    assert told_on == [0, 1]


def test_a_second_burst_recalls_the_first_and_its_rating(world):
    notices = []
    for _ in range(2):
        beat(world, 70, "WARN disk is slow")
        notices += world.logs(*["WARN disk is slow"] * 100)
        world.agent.rate(notices[0].id, useful=True)
    assert "This came up on 2027-03-01 at 10:10, and you rated it useful" in notices[1].text


def test_lines_written_while_closed_are_no_burst(world):
    beat(world, 30)
    world.append(*["INFO heartbeat ok"] * 480)
    world.restart(hours=8)
    beat(world, 5)
    assert world.told() == []


def test_regular_lines_that_stop_together_are_one_notice(world):
    for minute in range(60):
        world.append("INFO heartbeat ok", *["INFO queue polled"] * (minute % 3 == 0))
        world.run(minutes=1)
    assert world.told() == []
    world.run(hours=5)
    (text,) = world.told()
    assert "“INFO heartbeat ok” came about every 60 seconds, and has not for 4 minutes" in text


@pytest.mark.parametrize("unevenness", [0, 14])
def test_quiet_after_a_busy_hour_is_no_news(make_world, unevenness):
    world, random = make_world(idle_sleep=3600), Random(0)
    for _ in range(2):
        for order in range(260):
            world.append(f"INFO took order {order}")
            world.run(seconds=15 + random.uniform(-unevenness, unevenness))
        world.run(hours=12)
    assert world.told() == []


def test_quick_traffic_that_stops_while_its_log_goes_on_is_missed(world):
    beat(world, 70, "INFO took order 7", seconds=10)
    beat(world, 5)
    (text,) = world.told()
    assert "took order" in text


@pytest.mark.parametrize(("line", "every"), [("INFO heartbeat ok", 1), ("INFO outbox drained", 6)])
def test_a_timer_that_stops_with_the_traffic_is_missed(world, line, every):
    for step in range(80):
        world.append("INFO took order 7", *[line] * (step % every == 0))
        world.run(seconds=10)
    world.run(hours=1)
    (text,) = world.told()
    assert line in text


def test_an_uneven_line_may_stay_away_as_long_as_it_has_before():
    rhythm, random, time = Rhythm(), Random(0), 0.0
    for gap in [1, 1, HOUR, *(random.uniform(2, 30) for _ in range(300))]:
        rhythm.beat(time := time + gap)
    assert HOUR < rhythm.allowance() < 3 * HOUR


def test_time_spent_closed_is_not_silence(world):
    beat(world, 30)
    world.restart(hours=9)
    world.run(minutes=2)
    assert world.told() == []
    world.run(minutes=3)
    assert len(world.told()) == 1


@pytest.mark.parametrize("line", ["WARN disk is slow", "ERROR disk on fire"])
def test_trouble_that_stops_is_not_missed(world, line):
    beat(world, 30, line)
    world.run(hours=1)
    assert not any("stopped" in text for text in world.told())


def test_history_sets_the_pace_but_is_not_missed(world, tmp_path):
    idle, busy = tmp_path / "idle.log", tmp_path / "busy.log"
    for log in (idle, busy):
        log.write_text("".join(f"2027-03-01 08:{m:02}:00 INFO heartbeat ok\n" for m in range(60)))
        world.agent.watch(log)
    world.agent.settle()
    world.logs("INFO heartbeat ok", to=busy)
    world.run(hours=3)
    (text,) = world.told()
    assert "busy.log" in text


def test_a_log_that_is_no_longer_watched_is_not_missed(world):
    beat(world, 30)
    world.agent.unwatch(world.log)
    world.run(hours=1)
    assert world.told() == []


def test_one_cause_in_800_logs_is_one_notice(world):
    logs = [world.notes / f"{nonsense(number, 1)}.log" for number in range(801)]
    for log in logs:
        log.touch()
    world.run(minutes=10)
    for log in logs[1:]:
        world.append("ERROR database connection refused", to=log)
    world.run(seconds=5)
    assert not world.logs("ERROR database connection refused", to=logs[0])
    (text,) = world.told()
    assert "800 at once, in 800 files" in text


def test_listeners_hear_every_live_line_masked(world, tmp_path):
    heard, old = [], tmp_path / "old.log"
    world.features.logs.line_listeners.append(lambda _, lines: heard.extend(lines.masked))
    world.append("INFO history", to=old)
    world.agent.watch(old)
    write(world, *TRACE, *TRACE, "password=hunter2")
    assert heard == [*TRACE, *TRACE, "password=[secret]"]


def test_a_forgotten_line_leaves_no_pattern_or_rule_behind(world):
    world.logs("ERROR zanzibar ledger is corrupt")
    assert world.agent.forget("zanzibar ledger")
    world.logs("INFO carrying on")
    assert b"zanzibar" not in world.stored_bytes()
