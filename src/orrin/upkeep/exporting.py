"""Everything that Orrin holds, in formats that need no Orrin to read."""

import csv
import json
import shutil
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, tzinfo
from functools import reduce
from io import TextIOWrapper
from math import isfinite
from operator import getitem
from pathlib import Path
from typing import Any, TextIO

from orrin.base.home import Home
from orrin.base.store.snapshot import snapshot
from orrin.upkeep import files
from orrin.upkeep.types import Exported
from orrin.values.memories import MemoryKind

Record = Mapping[str, Any]

SHEETS = {
    "memories": ("id", "time", "kind", "origin", "speaker", "title", "line", "page", "text"),
    "notices": ("id", "time", "held", "useful", "decision", "text"),
    "goals": ("id", "kind", "goal.state", "due", "closed", "goal.aim.text"),
}
_DERIVED = ("vectors",)
_TIMES = {"time", "used", "closed", "due", "last_seen", "saved"}
_NESTED = {"context", "cursor", "event", "goal", "pattern", "percept", "place", "record"}
_NESTED |= {"setting", "sort", "sources", "state"}
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def write(home: Home, target: Path, zone: tzinfo) -> Exported:
    with files.drafting(target) as draft, snapshot(home.database) as database:
        folder = draft / "export"

        def records(table: str) -> Iterator[Record]:
            for row in database.records(table):
                yield {name: _plain(name, value, zone) for name, value in row.items()}

        # This comes first: it keeps the export out of repositories, and out of Orrin's own reading.
        for place in (draft, folder):
            with _writing(place / ".gitignore") as stream:
                stream.write("*\n")
        tables = [table for table in database.tables() if table not in _DERIVED]
        rows = {t: _write_lines(folder / "tables" / f"{t}.jsonl", records(t)) for t in tables}
        for table, columns in SHEETS.items():
            _write_sheet(folder / f"{table}.csv", columns, records(table))
        _write_told(folder / "told.txt", records("memories"))
        for name, path in files.kept_files(home).items():
            with path.open("rb") as source, files.creating(folder / name) as copy:
                shutil.copyfileobj(source, copy)
        files.move(folder, target)
    return Exported(str(target), rows)


def cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front.

    >>> cell("=1+1"), cell("a=1"), cell(-1)
    ("'=1+1", 'a=1', -1)
    """
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _plain(column: str, value: Any, zone: tzinfo) -> Any:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, float) and not isfinite(value):
        return str(value)
    with suppress(ValueError, OverflowError, OSError):  # then it goes out as it is stored
        if column in _TIMES and isinstance(value, float):
            return datetime.fromtimestamp(value, zone).isoformat()
        if column in _NESTED and isinstance(value, str) and value.startswith(("{", "[")):
            return json.loads(value, parse_constant=str)
    return value


def _write_lines(path: Path, records: Iterable[Record]) -> int:
    written = 0
    with _writing(path) as stream:
        for record in records:
            stream.write(json.dumps(record, ensure_ascii=False) + "\n")
            written += 1
    return written


def _write_sheet(path: Path, columns: Iterable[str], records: Iterable[Record]) -> None:
    """With a byte order mark, or Excel would not read it as UTF-8. All text is quoted, so that a
    semicolon in it starts no new cell where that is the separator."""
    places = [column.split(".") for column in columns]
    with _writing(path, "utf-8-sig") as stream:
        sheet = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        sheet.writerow(place[-1] for place in places)
        sheet.writerows(
            [cell(reduce(getitem, place, record)) for place in places] for record in records
        )


def _write_told(path: Path, memories: Iterable[Record]) -> None:
    with _writing(path) as stream:
        for memory in memories:
            if memory["kind"] == MemoryKind.TOLD:
                speaker = f", {memory['speaker']}" if memory["speaker"] else ""
                stream.write(f"{str(memory['time'])[:10]}{speaker}: {memory['text']}\n\n")


@contextmanager
def _writing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    with files.creating(path) as binary:
        stream = TextIOWrapper(binary, encoding, newline="")
        yield stream
        stream.detach()
