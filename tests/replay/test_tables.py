import json
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from support.tables import daily, lines, replayed, rows

SAMPLE = Path(__file__).parents[2] / "examples" / "shop.csv"
PAIRS = rows(lambda day: daily(day) + 90 * (day in (5, 11)), days=14)


def orrin(*arguments):
    command = [sys.executable, "-m", "orrin", "replay", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_the_sample_gives_json_lines_and_a_picture_and_leaves_the_home_alone(tmp_path):
    done = orrin(SAMPLE, "--plot", tmp_path / "shop.svg")
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(e["event"], e["line"], e["time"][:16]) for e in events] == [
        ("notice", 460, "2026-11-11T13:00"),
        ("notice", 658, "2026-11-15T16:00"),
        ("notice", 870, "2026-11-20T02:00"),
    ]
    assert (done.returncode, done.stderr) == (0, "")
    assert "shop.csv: 3 notices" in (tmp_path / "shop.svg").read_text()
    assert not (tmp_path / "default-home").exists()


def test_an_ambiguous_file_gets_one_line_with_the_option_that_settles_it(write):
    path = write("time,load\n01/02/2027,1\n02/02/2027,2\nsoon,3\n")
    refused = orrin(path)
    assert refused.returncode == 1
    assert refused.stderr.count("\n") == 1
    assert "--dates day-first" in refused.stderr
    assert (
        "1 row with no readable time, the first on line 4"
        in orrin(path, "--dates=day-first").stderr
    )


def test_any_other_file_is_a_log_and_can_be_traced(write):
    log = write(
        "2027-03-01 09:00:00,120, INFO, 200\n2027-03-01 09:00:01,480, INFO, 200\n", "output"
    )
    picture = log.with_name("log.svg")
    events = [
        json.loads(line) for line in orrin(log, "--trace", "--plot", picture).stdout.splitlines()
    ]
    assert [(event["event"], event["line"]) for event in events] == [("record", 1), ("record", 2)]
    assert "patterns, in order of first appearance" in picture.read_text()


def test_it_never_looks_ahead(write):
    whole = replayed(write("time,load\n" + lines(PAIRS)))
    assert [notice.line for notice in whole] == [5 * 48 + 2, 11 * 48 + 2]
    for notice in whole:
        cut = replayed(write("time,load\n" + lines(PAIRS[: notice.line - 1])))
        assert cut == [each for each in whole if each.line <= notice.line]


@pytest.mark.parametrize("pairs", [PAIRS[::-1], Random(0).sample(PAIRS, len(PAIRS))])
def test_rows_in_another_order_are_played_by_their_times(write, pairs):
    notices = replayed(write("time,load\n" + lines(pairs), "export.txt"))
    assert [notice.time for notice in notices] == [PAIRS[5 * 48][0], PAIRS[11 * 48][0]]


@pytest.mark.parametrize("shape", ["wide", "long"])
def test_800_series_hit_by_one_cause_are_one_notice(write, shape):
    hosts = {f"h{n}": rows(lambda day: 20 + 60 * (day >= 1), days=1.1, seed=n) for n in range(800)}
    text = f"time,{','.join(hosts)}\n" if shape == "wide" else "time,host,load\n"
    for moment in zip(*hosts.values(), strict=True):
        time, values = f"{moment[0][0]:%Y-%m-%d %H:%M}", [f"{value:.1f}" for _, value in moment]
        long = (f"{time},{host},{value}\n" for host, value in zip(hosts, values, strict=True))
        text += f"{time},{','.join(values)}\n" if shape == "wide" else "".join(long)
    (notice,) = replayed(write(text))
    assert notice.text.startswith("800 series in table.csv changed together")


def test_a_quiet_week_says_nothing(write):
    assert replayed(write("time,load\n" + lines(rows(lambda day: 50, days=7, minutes=5)))) == []
