"""`orrin skills run`"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.errors import InputError, SkillError
from orrin.base.text.display import count, printable
from orrin.skills import sheets
from orrin.skills.commands.files import Delimiter, Header, Name, batches, form_of, read_inputs
from orrin.skills.operations import Skills
from orrin.skills.types import Result
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

_TABLES = {".csv": ",", ".tsv": "\t"}
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


@app.command()
def run(
    name: Name,
    file: Annotated[Path, typer.Argument(help="A table or lines of text; - for standard input.")],
    to: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new file to write the results to.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(help="The name or number of an input's column; repeatable.")
    ] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Each whole line is an input.")] = False,
    header: Header = None,
    delimiter: Delimiter = None,
    as_json: Json = False,
) -> None:
    """Run a skill on each row of a file. A table comes back with one more column."""
    if to and to.exists():
        raise InputError(f"{to} exists, and Orrin overwrites nothing")
    if to and to.suffix.lower() in _WORKBOOKS:
        raise InputError(f"Orrin writes no {to.suffix} files; name it .csv, for any spreadsheet")
    with connected() as agent:
        version, form = agent.use(Skills).get(name).current, form_of(header, delimiter)
        known = version.columns
        sheet, rows = read_inputs(file, form, version.inputs, known, column or (), as_lines=lines)
        distinct = [row for row in dict.fromkeys(rows) if any(map(str.strip, row))]
        found: list[Result] = []
        for batch in batches(distinct):
            if found and all(result.error for result in found):  # most likely the wrong column
                raise SkillError(
                    f"{name} failed on its first {len(found):,} rows: {found[0].error}"
                )
            found += agent.use(Skills).run(name, batch)
    by_row = dict(zip(distinct, found, strict=True))
    results = [by_row.get(row, Result()) for row in rows]
    if as_json:
        records = [
            {"line": line, "inputs": row, "output": result.output, "error": result.error}
            for (line, _), row, result in zip(sheet.rows, rows, results, strict=True)
        ]
        _write(f"{json.dumps(records, ensure_ascii=False)}\n", to)
    else:
        wanted = _TABLES.get(to.suffix.lower(), "") if to else ""
        text = _as_text(sheet, results, known[-1] if known else version.name, wanted)
        # Without the mark at its start, Excel reads UTF-8 as something else.
        _write(text, to, "utf-8-sig" if wanted else "utf-8")
    numbered = zip(sheet.rows, rows, results, strict=True)
    _report_gaps([(n, result) for (n, _), row, result in numbered if row in by_row], name)


def _as_text(sheet: sheets.Sheet, results: Sequence[Result], title: str, wanted: str) -> str:
    # A spreadsheet splits a .csv at its own separator, which would turn "a,=b" into a formula.
    is_kept = not wanted or (wanted, sheet.delimiter) == (",", ";")
    if not (delimiter := sheet.delimiter if is_kept else wanted):
        return "".join(f"{result.output}\n" for result in results)
    rows = [[*row[1], result.output] for row, result in zip(sheet.rows, results, strict=True)]
    return sheets.as_csv([[*sheet.header, title]] * bool(sheet.header) + rows, delimiter)


def _write(text: str, to: Path | None, encoding: str = "utf-8") -> None:
    if not to:
        typer.echo((printable(text) if sys.stdout.isatty() else text).encode(), nl=False)
        return
    try:
        with to.open("x", encoding=encoding, newline="") as stream:
            stream.write(text)
    except OSError as error:
        raise InputError(f"cannot write {to}: {error.strerror}") from None


def _report_gaps(results: Sequence[tuple[int, Result]], name: str) -> None:
    if failed := [(line, result.error) for line, result in results if result.error]:
        line, error = failed[0]
        raise SkillError(f"{name} failed on {count(len(failed), 'row')}, from line {line}: {error}")
    if empty := [line for line, result in results if not result.output]:
        typer.echo(
            f"It gave nothing for {count(len(empty), 'row')}, from line {empty[0]}.", err=True
        )
