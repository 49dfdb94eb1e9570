"""The files and options that the commands share."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.text.decoding import decode
from orrin.skills import sheets
from orrin.skills.types import Inputs

LARGEST_FILE = 50 << 20
_ROWS_A_CALL = 1000
_CHARACTERS_A_CALL = 100_000

Name = Annotated[str, typer.Argument(metavar="NAME")]
Header = Annotated[
    bool | None,
    typer.Option("--header/--no-header", help="Whether the first row names the columns."),
]
Delimiter = Annotated[str | None, typer.Option(help="The character between cells, or 'tab'.")]


def form_of(header: bool | None, delimiter: str | None) -> sheets.Form:
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError("--delimiter takes one character, or 'tab'")
    return sheets.Form(header=header, delimiter=delimiter)


@contextmanager
def text_of(file: Path) -> Iterator[str]:
    """An error within the block is put down to the file. `-` is standard input."""
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError(f"it is over {LARGEST_FILE >> 20} MiB")
        if not data:
            raise InputError("it is empty")
        yield decode(data)
    except (OSError, InputError) as error:
        raise InputError(f"cannot read {file}: {getattr(error, 'strerror', error)}") from None


def read_inputs(
    file: Path,
    form: sheets.Form,
    width: int,
    known: Inputs,
    chosen: Sequence[str] = (),
    *,
    as_lines: bool = False,
) -> tuple[sheets.Sheet, list[Inputs]]:
    """For a skill of one input, a file is lines unless its name or an option says it is a table."""
    is_table = width > 1 or chosen or form.delimiter or file.suffix.lower() in (".csv", ".tsv")
    with text_of(file) as text:
        if is_table and not as_lines:
            sheet = sheets.read_table(text, form, width, known)
        else:
            sheet = sheets.read_lines(text, form, known)
        return sheet, sheets.inputs_of(sheet, width, known, chosen)


def batches(rows: Sequence[Inputs]) -> Iterator[list[Inputs]]:
    """Each fits in one request to the daemon."""
    batch: list[Inputs] = []
    size = 0
    for row in rows:
        length = sum(map(len, row))
        if batch and (len(batch) == _ROWS_A_CALL or size + length > _CHARACTERS_A_CALL):
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += length
    if batch:
        yield batch
