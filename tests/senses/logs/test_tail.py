import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.senses.logs import tail


def read_all(path, cursor):
    lines = []
    while (batch := tail.read(str(path), cursor)).cursor != cursor:
        lines, cursor = lines + batch.lines, batch.cursor
    return lines, cursor


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(st.lists(st.text("abc é部ਊ", max_size=9), max_size=9), st.lists(st.integers(0, 200)))
def test_lines_come_out_whole_however_the_writes_fall(tmp_path_factory, encoding, lines, cuts):
    path = tmp_path_factory.mktemp("tail") / "a.log"
    lines = ["the first line", *lines]
    data = "".join(f"{line}\n" for line in lines).encode(encoding)
    found, cursor = [], tail.Cursor()
    for cut in [*sorted(cuts), len(data)]:
        with path.open("ab") as file:
            file.write(data[file.tell() : cut])
        more, cursor = read_all(path, cursor)
        found += more
    assert found == lines


def test_an_overlong_line_is_cut_and_the_next_is_whole(tmp_path):
    path = tmp_path / "a.log"
    path.write_bytes(b"x" * (3 * tail.CHUNK + 5) + b"\nstray \x00byte\n")
    assert read_all(path, tail.Cursor())[0] == ["x" * tail.CHUNK, "stray byte"]


def test_lines_keep_their_numbers_when_chunks_are_joined(tmp_path):
    path, cursor, numbered = tmp_path / "a.log", tail.Cursor(), {}
    lines = [f"{number} {'x' * 999}" for number in range(1, 2001)]
    lines[300] += "x" * tail.CHUNK
    path.write_text("\n".join(lines) + "\n")
    while (batch := tail.read(str(path), cursor)).cursor != cursor:
        cursor = batch.cursor
        numbered |= dict(enumerate(batch.lines, batch.first_number))
    assert numbered == {number: line[: tail.CHUNK] for number, line in enumerate(lines, 1)}
