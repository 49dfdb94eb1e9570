import bz2
import gzip
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from orrin import InputError, Settings
from orrin.replay.logs import LogFeed
from orrin.replay.player import replay

SAMPLE = (Path(__file__).parents[2] / "examples" / "app.log").read_text()


@dataclass
class Seen:
    notices: list = field(default_factory=list)
    records: list = field(default_factory=list)

    def told(self, notice):
        self.notices.append(notice)

    def traced(self, record):
        self.records.append(record)

    def progressed(self, line, share):
        pass


@pytest.fixture
def play(tmp_path):
    def play(content):
        path, seen = tmp_path / "app.log", Seen()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        replay([LogFeed(path)], seen, Settings(time_zone="UTC"))
        return seen

    return play


def test_the_sample_shows_each_kind_of_notice(play):
    seen = play(SAMPLE)
    foretold = ["Early", "As warned"] * 2
    openings = ["New error", *foretold, "New error", "Burst", "A regular line has stopped"]
    assert len(seen.notices) == len(openings)
    assert all(n.text.startswith(o) for n, o in zip(seen.notices, openings, strict=True))
    assert "KeyError: 'CHF'" in seen.notices[5].text
    assert "deployed version 2.14.0" in seen.notices[5].text
    assert SAMPLE.splitlines()[seen.notices[5].line - 1] == "KeyError: 'CHF'"
    assert [record.line for record in seen.records] == list(range(1, SAMPLE.count("\n") + 1))


def test_it_never_looks_ahead(play):
    whole, lines = play(SAMPLE), SAMPLE.splitlines(keepends=True)
    for cut in [notice.line for notice in whole.notices[:-1]]:
        part = play("".join(lines[:cut]))
        assert part.records == whole.records[:cut]
        assert part.notices == [notice for notice in whole.notices if notice.line <= cut]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.removesuffix("\n"),
        lambda text: text.replace("ERROR", "\x1b[1;31mERROR\x1b[0m"),
        lambda text: text.encode().replace(b"\n", b"\x7f\x00\n"),
        lambda text: text.replace("workers\n", "workers" + " " * 1_000_000 + "x\n"),
    ],
)
def test_a_file_as_it_really_comes_gives_the_clean_files_result(play, spoil):
    assert play(spoil(SAMPLE)) == play(SAMPLE)


@pytest.mark.parametrize("spelling", ["09.11.2026 ", "Nov 9, 2026 ", "09/Nov/2026:", "11/09/2026 "])
def test_the_spelling_of_dates_changes_nothing(play, spelling):
    def outline(seen):
        return [(notice.line, notice.time) for notice in seen.notices], seen.records

    assert outline(play(SAMPLE.replace("2026-11-09 ", spelling))) == outline(play(SAMPLE))


def test_the_order_of_day_and_month_is_worked_out_or_named_as_ambiguous(play, caplog):
    first = "01/02/2026 23:59:00 ERROR disk on fire\n"
    assert play(f"{first}02/02/2026 00:01:00 INFO fine\n").notices[0].time.month == 2
    assert not caplog.text
    play(first)
    assert "01/02/2026 in app.log are ambiguous; reading them as month/day/year" in caplog.text


def test_a_job_that_runs_and_stops_every_night_is_soon_left_alone(play):
    nights = [(day, minute) for day in range(1, 15) for minute in range(40)]
    log = "".join(
        f"2026-05-{day:02} 02:{minute:02}:00 INFO copied part\n" for day, minute in nights
    )
    assert [notice.time.day for notice in play(log).notices] == [1, 2]


def test_a_clock_that_is_set_back_brings_no_burst(play):
    hours = [(hour, minute) for hour in (10, 3) for minute in range(60)]
    log = "".join(f"2026-05-01 {h:02}:{m:02}:00 WARN disk is slow\n" for h, m in hours)
    assert play(log).notices == []


def test_a_banner_before_the_first_stamp_does_not_set_the_clock(play):
    (notice,) = play("Shop 2.0\n\n2020-05-01 10:00:00 ERROR disk on fire\n").notices
    assert (notice.line, f"{notice.time:%F %T}") == (3, "2020-05-01 10:00:00")


def test_a_log_without_stamps_still_tells_its_new_errors(play):
    notices = play(re.sub(r"(?m)^2026\S+ \S+ ", "", SAMPLE)).notices
    assert sum(notice.text.startswith("New error") for notice in notices) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(SAMPLE.encode())[:900], "ended before"),
        (bytes(range(256)) * 20, "not text"),
        ('[\n  {\n    "level": "error"\n  }\n]', "JSON array"),
    ],
    ids=["cut short", "binary", "array"],
)
def test_what_cannot_be_read_is_named(play, content, cause):
    with pytest.raises(InputError, match=cause):
        play(content)


def test_separate_accents_and_blank_last_lines_change_nothing(play):
    line = "2027-03-01 09:00:00 ERROR échec de la réplication\n"
    clean, saved = play(line), play(unicodedata.normalize("NFD", line) + "  \n\n")
    assert clean.notices
    assert (saved.notices, saved.records[0]) == (clean.notices, clean.records[0])
