import gzip
import os
import shutil

import pytest

from support.fakes import nonsense


def test_a_new_error_is_one_notice_and_a_thousand_repeats_bring_no_more(world):
    line = "ERROR request {0} for user {1} failed after {0} ms at /srv/{1}/x"
    (notice,) = world.logs(line.format(0, "ada"))
    assert notice.text.startswith("New error in app.log: ")
    assert notice.time == world.clock.now()
    for batch in range(10):
        world.logs(*(line.format(n, nonsense(n, 1)) for n in range(batch * 100, batch * 100 + 100)))
        world.restart(hours=1)
    assert (world.told(), world.held()) == ([notice.text], [])


def test_what_a_log_already_holds_is_learned_as_normal(world, tmp_path):
    log = tmp_path / "old.log"
    world.append(*(f"ERROR {nonsense(number)}" for number in range(500)), to=log)
    world.agent.watch(log)
    (notice,) = world.logs(f"ERROR {nonsense(7)}", "ERROR disk on fire", to=log)
    assert "disk on fire" in notice.text
    assert nonsense(7) not in notice.text


def test_routine_lines_bring_no_notice(world):
    assert not world.logs("INFO started", "WARN slow query", "INFO retry after error", "0 errors")


def test_a_half_written_line_waits_a_moment_for_its_end(world):
    world.log.write_text("ERROR disk on")
    world.run(seconds=2)
    world.restart()
    with world.log.open("a") as file:
        file.write(" fire\n")
    world.agent.settle()
    assert world.told() == ["New error in app.log: ERROR disk on fire"]


def rename(log):
    log.rename(log.with_suffix(".log.1"))


def copy_and_truncate(log):
    shutil.copy(log, log.with_suffix(".log.1"))
    log.write_text("")


@pytest.mark.parametrize("rotate", [rename, copy_and_truncate])
@pytest.mark.parametrize("in_folder", [False, True])
@pytest.mark.parametrize("looks_in_between", [False, True])
def test_rotation_loses_and_repeats_nothing(world, rotate, in_folder, looks_in_between):
    log = world.notes / "web.log" if in_folder else world.log
    world.logs("ERROR first problem", to=log)
    world.append("ERROR just before rotation", to=log)
    rotate(log)
    if looks_in_between:
        world.agent.settle()
    world.logs(*["INFO filler"] * 20, "ERROR right after that", to=log)
    told = "\n".join(world.told())
    assert [told.count(part) for part in ("first", "before", "after", "Cannot")] == [1, 1, 1, 0]


def test_a_writer_that_stays_with_the_rotated_file_is_followed(world):
    world.logs("INFO started")
    rename(world.log)
    world.logs("INFO reopened")
    assert world.logs("ERROR a late word", to=world.log.with_suffix(".log.1"))


def test_a_log_truncated_and_regrown_is_read_from_its_start(world):
    world.logs("INFO a line")
    world.log.write_text("ERROR disk on fire\n" + "INFO filler\n" * 20)
    assert world.logs()


def test_the_next_days_log_knows_the_last_days_errors(world):
    assert world.logs("ERROR disk on fire", to=world.notes / "web-2027-03-01.log")
    assert not world.logs("ERROR disk on fire", to=world.notes / "web-2027-03-02.log")


@pytest.mark.parametrize(
    "line",
    [
        "Mar  1 09:00:00 box app[12]: write failed on the spool",
        "[Mon Mar 01 09:00:00 2027] [core:error] [pid 12] no room on the spool",
        '{"time": 12, "level": "error", "msg": "no room on the spool"}',
        '{"level": 50, "msg": "no room on the spool"}',
        'ts=12 level=error msg="no room on the spool"',
        "\x1b[31mERROR\x1b[0m no room on the spool",
        "java.io.IOException: no room on the spool",
    ],
)
def test_errors_are_recognised_in_common_formats(world, line):
    world.log.write_text(line + "\n")
    (notice,) = world.logs()
    assert "on the spool" in notice.text
    assert "\x1b" not in notice.text


def test_a_stack_trace_is_one_event(world):
    trace = (
        'ERROR job crashed\nTraceback (most recent call last):\n  File "a.py", line 3\n    f()\n'
    )
    (notice,) = world.logs(trace + "KeyError: 'id'")
    assert notice.text.endswith("ERROR job crashed — KeyError: 'id'")
    assert world.logs(trace + "OSError: no room")


def test_two_rotations_with_compression_while_closed_lose_nothing(world):
    world.logs("INFO started")
    world.agent.close()
    for age, line in [(2, "ERROR disk on fire"), (1, "ERROR queue worker lost its lock")]:
        world.append(line)
        archive = world.log.with_suffix(f".log.{age}.gz")
        archive.write_bytes(gzip.compress(world.log.read_bytes()))
        os.utime(archive, (1000 - age, 1000 - age))
        world.log.write_text("")
    world.open()
    world.logs("INFO started again")
    told = "\n".join(world.told())
    assert (told.count("on fire"), told.count("lost its lock")) == (1, 1)


@pytest.mark.parametrize("name", ["web-2027-03-01T10-00-00.000.log", "web-1.log"])
def test_a_log_rotated_to_another_logs_name_is_not_news_again(world, name):
    log = world.notes / "web.log"
    world.logs("ERROR disk on fire", to=log)
    world.run(hours=1)
    log.rename(world.notes / name)
    assert not world.logs("INFO reopened", to=log)


def test_an_old_log_moved_in_is_history(world, tmp_path):
    world.append("ERROR disk on fire", to=tmp_path / "old.log")
    os.utime(tmp_path / "old.log", (0, 0))
    (tmp_path / "old.log").rename(world.notes / "old.log")
    assert not world.logs()


def test_numbered_servers_each_have_their_own_first_error(world):
    assert world.logs("ERROR disk on fire", to=world.notes / "web1.log")
    world.run(hours=1)
    assert world.logs("ERROR disk on fire", to=world.notes / "web2.log")


def test_what_a_grouped_notice_leaves_out_is_held(world):
    lines = [*(f"ERROR {nonsense(n)}" for n in range(12)), "WARN queue is long", "FATAL data loss"]
    (notice,) = world.logs(*lines)
    assert "data loss" in notice.text
    assert all(line in "\n".join([notice.text, *world.held()]) for line in lines)


def test_a_glut_of_errors_does_not_hold_back_a_fatal_one(world):
    for number in range(20):
        world.logs(f"ERROR {nonsense(number)}")
        world.run(seconds=5)
    assert len(world.told()) < 8
    assert world.logs("FATAL data corruption in the journal")


def write(world, data):
    with world.log.open("ab") as file:
        file.write(data)
    world.run(seconds=10)


def test_a_last_line_with_no_end_is_told_and_not_again_when_it_is_finished(world):
    write(world, b"INFO started\nFATAL OutOfMemory, aborting")
    assert len(world.told()) == 1
    world.restart(minutes=1)
    write(world, b" the import of orders\nINFO started\n")
    assert (len(world.told()), world.held()) == (1, [])


def test_a_routine_half_line_is_judged_whole(world):
    write(world, b"Running the backup... ")
    write(world, b"failed\n")
    assert "Running the backup... failed" in world.told()[0]


def test_an_unfinished_line_from_before_the_watch_is_history(world):
    path = world.write("old.log", "FATAL long ago")
    world.agent.unwatch(world.notes)
    world.agent.watch(path)
    world.run(seconds=10)
    assert world.told() == []


def test_an_unfinished_line_is_not_lost_to_a_rotation(world):
    world.logs("INFO started")
    with world.log.open("a") as file:
        file.write("FATAL OutOfMemory, aborting")
    world.log.rename(f"{world.log}.1")
    write(world, b"INFO started again\n")
    assert len(world.told()) == 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Größe überschritten", "latin-1"),
        ("не удалось открыть базу", "cp1251"),
        ("ошибка", "utf-8"),
    ],
)
def test_a_log_keeps_its_letters_beside_a_line_in_another_encoding(world, text, encoding):
    write(world, b"INFO caf\xe9 \xff\n" * 50 + f"ERROR {text}\n".encode(encoding))
    assert text in world.told()[0]


@pytest.mark.parametrize(
    ("start", "rest"),
    [
        ("ERROR: ", "disk is full"),
        ("ERROR retry later", "FATAL the ledger is gone"),
        ("INFO working... ", "FATAL the ledger is gone"),
    ],
)
def test_what_follows_an_unfinished_line_is_not_lost(world, start, rest):
    for text in (start, f"{rest}\n"):
        write(world, text.encode())
    assert rest in world.told()[-1]
