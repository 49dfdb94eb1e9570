"""The commands that write a skill."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.errors import OrrinError
from orrin.base.text.display import printable
from orrin.skills import sheets
from orrin.skills.commands.files import (
    Delimiter,
    Header,
    Name,
    batches,
    form_of,
    read_inputs,
    text_of,
)
from orrin.skills.commands.wording import header_line, question_line, written_lines
from orrin.skills.operations import Skills
from orrin.skills.types import Example, Inputs, Question
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

Examples = Annotated[
    Path, typer.Argument(help="A table: a column for each input, and the output last.")
]
Blanks = Annotated[
    bool, typer.Option("--blanks", help="An empty output is the answer, not a gap to fill.")
]


@app.command()
def learn(
    name: Name,
    examples: Examples,
    on: Annotated[
        Path | None, typer.Option(help="A file that it will be run on, to be asked about.")
    ] = None,
    header: Header = None,
    delimiter: Delimiter = None,
    blanks: Blanks = False,
    as_json: Json = False,
) -> None:
    """Write a skill from a few examples, with no LLM. It asks about rows that it is unsure of."""
    given, others, columns = _read(examples, form_of(header, delimiter), blanks, as_json)
    if on:
        others += read_inputs(on, sheets.Form(), len(given[0][0]), columns)[1]
    others = _most_varied(others)
    if others and sys.stdin.isatty() and not as_json:
        given = _with_answers(name, given, others)
    with connected() as agent:
        report = agent.use(Skills).learn(name, given, others=others, columns=columns)
    output.show(report, written_lines(report), as_json=as_json)


@app.command()
def add(
    name: Name,
    source: Annotated[Path, typer.Argument(help="Python that defines run(*inputs).")],
    examples: Examples,
    header: Header = None,
    delimiter: Delimiter = None,
    blanks: Blanks = False,
    as_json: Json = False,
) -> None:
    """Put your own code through the same review and checks."""
    given, _, columns = _read(examples, form_of(header, delimiter), blanks, as_json)
    with text_of(source) as text:
        code = text.replace("\r\n", "\n")
    with connected() as agent:
        report = agent.use(Skills).add(name, code, given, columns=columns)
    output.show(report, written_lines(report), as_json=as_json)


@app.command()
def draft(
    name: Name,
    task: Annotated[str, typer.Argument(help="What it should do, in words.")],
    examples: Examples,
    header: Header = None,
    delimiter: Delimiter = None,
    blanks: Blanks = False,
    as_json: Json = False,
) -> None:
    """Have your LLM write a skill. The task and some of the examples are sent to it."""
    given, _, columns = _read(examples, form_of(header, delimiter), blanks, as_json)
    with connected() as agent:
        report = agent.use(Skills).draft(name, task, given, columns=columns)
    output.show(report, written_lines(report), as_json=as_json)


def _read(
    file: Path, form: sheets.Form, blanks: bool, as_json: bool
) -> tuple[list[Example], list[Inputs], Inputs]:
    """The header is printed at once, since a misread one explains most failures."""
    with text_of(file) as text:
        given, others, columns = sheets.read_examples(text, form, blanks_are_outputs=blanks)
    if columns and not as_json:
        typer.echo(printable(header_line(columns)))
    return given, others, columns


def _most_varied(rows: Sequence[Inputs]) -> list[Inputs]:
    """As many as one request holds, with every form of row before a second of any."""
    from orrin.skills.synthesis.shapes import varied

    ordered = varied([row for row in dict.fromkeys(rows) if any(map(str.strip, row))], tuple)
    return next(batches(ordered), [])


def _with_answers(name: str, given: list[Example], others: Sequence[Inputs]) -> list[Example]:
    """Nothing is saved meanwhile, so cancelling leaves the skill in use as it was."""

    def questions_after(examples: Sequence[Example]) -> list[Question]:
        with connected() as agent:
            return agent.use(Skills).questions(name, examples, others)

    questions = questions_after(given)
    while questions and (answer := _ask(questions[0])):
        try:
            questions = questions_after([*given, answer])
        except OrrinError as error:
            typer.echo(printable(f"That answer is left out. {error}"))
        else:
            given = [*given, answer]
    return given


def _ask(question: Question) -> Example | None:
    typer.echo(printable(question_line(question)))
    answer = typer.prompt("Type the right output, or Enter to stop", default="", show_default=False)
    return (question.inputs, answer) if answer else None
