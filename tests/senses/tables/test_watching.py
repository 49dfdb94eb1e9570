from datetime import timedelta
from random import Random

import pytest

from orrin.senses.series import monitor
from support.tables import lines, rows
from support.world import START

HEADER = "time,latency\n"
HISTORY = rows(lambda day: 50 + 20 * (day == 1), days=3, start=START - timedelta(days=3))


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def row(world, value):
    return lines([(world.clock.now(), value)])


@pytest.fixture
def table(world):
    path = world.write("metrics.csv", HEADER + lines(HISTORY))
    world.run(minutes=30)
    return path


def test_what_a_table_holds_is_normal_and_a_later_spike_is_told_once(world, table):
    assert world.told() == world.held() == []
    append(table, row(world, 140))
    world.run(minutes=1)
    (notice,) = world.agent.notices()
    assert notice.text.startswith("latency in metrics.csv jumped to 140")
    assert "prediction error" in world.agent.why(notice.decision).triggers
    assert world.agent.status().signals["surprise"] > 0.25
    world.restart(hours=1)
    world.run(minutes=1)
    assert len(world.told()) == 1


def test_a_spike_while_closed_is_told_with_its_time(world, table):
    world.agent.close()
    append(table, row(world, 140))
    world.restart(hours=5)
    world.run(minutes=1)
    (text,) = world.told()
    assert "(at 2027-03-01 09:30)" in text


def test_half_a_row_is_not_a_value(world, table):
    append(table, row(world, 50)[:-5])
    world.run(minutes=1)
    append(table, "0.00\n")
    world.run(minutes=1)
    assert world.told() == []


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_an_export_that_is_written_afresh_is_not_learned_twice(world, step):
    pairs = list(HISTORY)
    for value in None, 50, 51, 140, 50:
        pairs = [*pairs[1:], (world.clock.now(), value)] if value else pairs
        world.write("export.csv", HEADER + lines(pairs[::step]))
        world.run(minutes=30)
    (text,) = world.told()
    assert "jumped to 140" in text


def test_dates_filled_in_ahead_do_not_hide_the_values_that_come(world):
    pairs, ahead = list(HISTORY), "2027-03-09 00:00,\n"
    for value in 50, 51, 140:
        pairs.append((world.clock.now(), value))
        world.write("sheet.csv", HEADER + lines(pairs) + ahead)
        world.run(minutes=30)
    (text,) = world.told()
    assert "jumped to 140" in text


def test_what_was_learned_follows_a_table_that_is_moved(world, table):
    moved = table.rename(table.with_name("moved.csv"))
    world.run(minutes=1)
    append(moved, row(world, 140))
    world.run(minutes=1)
    (text,) = world.told()
    assert text.startswith("latency in moved.csv jumped")


def test_a_table_that_starts_empty_is_learned_as_it_grows(world):
    path = world.write("new.csv", HEADER)
    for value in [50, 51] * 20 + [140]:
        world.run(seconds=20)
        append(path, f"{world.clock.now():%d/%m/%Y %H:%M:%S},{value}\n")
    world.run(minutes=1)
    (text,) = world.told()
    assert "jumped to 140" in text


def test_800_files_hit_by_one_cause_are_one_notice(world):
    history = HEADER + lines(HISTORY[-40:])
    paths = [world.write(f"hosts/{number}.csv", history) for number in range(800)]
    world.run(minutes=30)
    for batch in paths[:700], paths[700:]:
        for path in batch:
            append(path, row(world, 140))
        world.run(seconds=20)
    (text,) = world.told()
    assert text.startswith("700 series in hosts changed together")


@pytest.mark.parametrize("people", [30, 2000])
def test_a_contact_list_is_no_trouble_and_is_read_as_a_document(world, people):
    random = Random(0)
    body = "".join(
        f"person {n},{random.randint(1, 12)}/{random.randint(1, 12)}/19{random.randint(50, 99)},"
        f"{random.randint(18, 80)},someone@example.org\n"
        for n in range(people)
    )
    world.write("contacts.csv", f"name,born,age,mail\nthe plumber,1/2/1980,46,\n{body}")
    world.run(minutes=5)
    assert world.told() == world.held() == []
    assert not any(watch.trouble for watch in world.agent.status().watches)
    assert world.agent.recall("plumber")[0].origin.endswith("contacts.csv")


def test_a_large_table_of_series_is_not_read_as_a_document(world):
    world.write("large.csv", HEADER + lines(rows(lambda day: 50, days=12, minutes=5)))
    world.run(minutes=5)
    assert world.agent.recall("latency") == []


def test_an_ambiguous_table_is_reported_once(world):
    body = "".join(f"03/04/2020 10:{minute:02},5\n" for minute in range(40))
    path = world.write("old.csv", HEADER + body)
    world.run(minutes=5)
    append(path, "03/04/2020 10:41,5\n")
    world.run(minutes=5)
    (text,) = world.told()
    assert "may have the day or the month first" in text


def test_series_past_the_limit_are_reported_once_and_the_rest_carry_on(world, table, monkeypatch):
    monkeypatch.setattr(monitor, "MOST_SERIES", 1)
    other = world.write("other.csv", HEADER + lines(HISTORY))
    for _ in range(3):
        world.run(minutes=5)
        append(other, row(world, 50))
    append(table, row(world, 140))
    world.run(minutes=5)
    trouble, spike = world.told()
    assert "at most 1 series" in trouble
    assert "jumped to 140" in spike


def test_a_rating_of_a_small_departure_does_not_mute_a_far_larger_one(world, table):
    append(table, row(world, 140))
    world.run(minutes=1)
    world.agent.rate(world.agent.notices()[0].id, useful=False)
    for value in [50] * 150 + [14_000]:
        world.run(minutes=5)
        append(table, row(world, value))
    world.run(minutes=1)
    assert "jumped to 14,000" in world.told()[-1]


def grow(world, table, rows, minutes=10):
    for _ in range(rows):
        append(table, row(world, 50))
        world.run(minutes=minutes)


def test_a_table_that_stops_growing_is_told_once(world, table):
    grow(world, table, rows=15)
    assert world.told() == []
    world.run(hours=2)
    (text,) = world.told()
    assert text == "metrics.csv has stopped growing: it has no values since 2027-03-01 11:50"
    world.restart(hours=1)
    world.run(hours=3)
    assert len(world.told()) == 1


def test_time_for_which_orrin_was_off_is_no_silence_of_a_table(world, table):
    grow(world, table, rows=15)
    world.restart(hours=12)
    world.run(minutes=20)
    assert world.told() == []
    world.run(hours=2)
    assert "stopped growing" in world.told()[0]


def test_a_burst_of_edits_is_no_habit_of_growing(world, table):
    grow(world, table, rows=20, minutes=1)
    world.run(hours=3)
    assert world.told() == []
