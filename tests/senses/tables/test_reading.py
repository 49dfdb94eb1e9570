"""A table as people really save it gives the clean file's rows, or a message naming the cause."""

import gzip
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base.errors import InputError
from orrin.senses.tables.layout import split
from orrin.senses.tables.numbers import read_number
from orrin.senses.tables.opening import TableFile
from orrin.senses.tables.survey import Known, survey

START = datetime(2027, 3, 11, 21, tzinfo=UTC)
HOUR = timedelta(hours=1)
PAIRS = [(START + timedelta(hours=n), 990.25 + 3 * n) for n in range(60)]
EXPECTED = [(time.timestamp(), [("Température", value)]) for time, value in PAIRS]


def table(when="{:%Y-%m-%d %H:%M}".format, number=str, delimiter=",", pairs=PAIRS):
    body = "".join(f"{when(time)}{delimiter}{number(value)}\n" for time, value in pairs)
    return f"time{delimiter}Température\n{body}"


def rows_of(lines, **known):
    layout = survey(lines, Known(zone=UTC, **known))
    rows = (layout.read(*cells, UTC) for cells in split(lines(), layout.delimiter))
    return [(row.time, row.values) for row in rows if row and row.values]


def read(text, **known):
    return rows_of(lambda: text.splitlines(keepends=True), **known)


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S.%f UTC",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M",
        "%d/%m/%Y %H:%M",
        "%d-%m-%y %H:%M",
        "%m/%d/%Y %I:%M %p",
        "%d-%b-%Y %H:%M",
        '"%B %d, %Y %H:%M"',
        '"%a, %d %b %Y %H:%M:%S +0000"',
        "%a %b %d %H:%M:%S %Y",
        "%Y%m%d%H%M%S",
        "%Y年%m月%d日 %H:%M",
    ],
)
def test_dates_in_many_spellings(spelling):
    assert read(table(lambda time: time.strftime(spelling))) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        table(datetime.timestamp),
        table(lambda time: int(time.timestamp() * 1000)),
        table(lambda time: time.timestamp() / 86400 + 25569),
        table("{:%Y-%m-%d,%H:%M}".format).replace("time,", "date,time,"),
        table(lambda time: f"{time + HOUR:%Y-%m-%d %H:%M} UTC+01:00"),
        table(lambda time: f"{time - 5 * HOUR:%a %b %d %Y %T} GMT-0500 (Eastern Standard Time)"),
        table(number=lambda value: f"{value} MiB" if value < 1024 else f"{value / 1024} GiB"),
        table(number=german, delimiter=";"),
        table(number=german, delimiter="\t"),
        table(number=lambda value: f'"{german(value)}"'),
        table(number='"${:,}"'.format),
        table(number="{} °C".format, delimiter="|"),
        "sep=;\nBoiler report;\nExported;2027-04-01\n;\n" + table(delimiter=";") + "Total;5\n",
        table().replace("\n", ",\n\n"),
        table() + "2027-04-01 00:00,\n2027-04-01 01:00,n/a\n2027-04-01 02:00,NaN\n",
        "".join(f"{n or 'id'},{line},ok\n" for n, line in enumerate(table().splitlines())),
    ],
    ids=lambda text: text[20:60],
)
def test_separators_numbers_titles_and_gaps(text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz"])
def test_encodings_and_compression(tmp_path, encoding, name):
    title = "Relevés de la chaudière, près de l'entrée du bâtiment à côté du préau\n"
    data = (title + table()).replace("\n", "\r\n").encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    assert rows_of(TableFile(str(tmp_path / name)).lines) == EXPECTED


@pytest.mark.parametrize("hosts", [("web", "db"), (1, 2)])
def test_a_column_may_say_which_series_a_row_is_of(hosts):
    body = "".join(f"{t:%Y-%m-%d %H:%M},{host},{v}\n" for t, v in PAIRS for host in hosts)
    names = {name for _, values in read(f"time,node,load\n{body}") for name, _ in values}
    assert names == {f"load of {host}" for host in hosts}


def test_midnight_shows_which_way_round_the_dates_are():
    for spelling in "{:%d/%m/%Y %H:%M}", "{:%m/%d/%Y %H:%M}":
        early = [(time - timedelta(days=9), value) for time, value in PAIRS]
        times = [time for time, _ in read(table(spelling.format, pairs=early))]
        assert times == [time.timestamp() for time, _ in early]


def test_dates_that_read_both_ways_are_refused_until_the_order_is_known():
    text = table("{:%d/%m/%Y %H:%M}".format, pairs=PAIRS[:3])
    with pytest.raises(InputError, match="11/03/2027 21:00 on line 2 may have the day or the"):
        read(text)
    assert read(text, day_first=True) == read(text, now=START.timestamp()) == EXPECTED[:3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table(number=lambda v: f"1,{v % 900 + 100:03.0f}", delimiter="\t"), "decimals or thous"),
        (table(number=lambda value: str(value).replace(".", ",")), "line 2 has more cells"),
        (table("{:%d/%m/%Y}".format) + "03/14/2027,5\n", "line 62 cannot have the day first"),
        (table().replace("993.25", '"993.25'), "quotation mark on line 3"),
        (table(number=lambda value: "fine"), "none of numbers"),
        ("name,phone\nAda,5550100\nBen,5550101\n", "no column of dates"),
        ("time,value\n", "no rows"),
    ],
    ids=lambda each: each[:30],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]))
def test_a_number_is_read_back_however_it_is_grouped(cents, marks):
    cell = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert read_number(cell, ".") == read_number(cell, ",") == (cents / 100, "")


CELLS = st.sampled_from(["2027-03-01", "1/2/27 9:00", "1,5", "-", '"', "", "1e999", "1700000000"])


@given(
    st.lists(st.lists(CELLS | st.text(max_size=6), max_size=4), max_size=12), st.sampled_from(",;")
)
def test_any_text_gives_finite_values_or_an_input_error(rows, delimiter):
    with suppress(InputError):
        found = read("\n".join(map(delimiter.join, rows)))
        assert all(abs(value) < 1e100 for _, values in found for _, value in values)
