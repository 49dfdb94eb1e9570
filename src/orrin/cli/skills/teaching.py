"""The commands that write a skill."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from orrin.cli import output
from orrin.cli.connecting import connected
from orrin.cli.output import Json
from orrin.cli.skills.files import Delimiter, Header, Name, form_of, read_inputs, text_of
from orrin.cli.skills.wording import question_line, written_lines
from orrin.skills import sheets
from orrin.skills.examples import MOST_OTHERS
from orrin.text.display import printable
from orrin.values.skills import Example, Inputs, SkillReport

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
    given, others, columns = _read(examples, form_of(header, delimiter), blanks)
    if on:
        others += read_inputs(on, sheets.Form(), len(given[0][0]), columns)[1]
    distinct = [row for row in dict.fromkeys(others) if any(row)]
    others = distinct[:: len(distinct) // MOST_OTHERS + 1]
    while True:
        with connected() as agent:
            report = agent.skills.learn(name, given, others=others, columns=columns)
        if as_json or not (answer := _ask(report)):
            break
        given.append(answer)
        others = [row for row in others if row != answer[0]]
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
    given, _, columns = _read(examples, form_of(header, delimiter), blanks)
    with text_of(source) as text:
        code = text.replace("\r\n", "\n")
    with connected() as agent:
        report = agent.skills.add(name, code, given, columns=columns)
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
    given, _, columns = _read(examples, form_of(header, delimiter), blanks)
    with connected() as agent:
        report = agent.skills.draft(name, task, given, columns=columns)
    output.show(report, written_lines(report), as_json=as_json)


def _read(
    file: Path, form: sheets.Form, blanks: bool
) -> tuple[list[Example], list[Inputs], Inputs]:
    with text_of(file) as text:
        return sheets.read_examples(text, form, blanks_are_outputs=blanks)


def _ask(report: SkillReport) -> Example | None:
    if not (report.current.questions and sys.stdin.isatty()):
        return None
    question = report.current.questions[0]
    typer.echo(printable(question_line(question)))
    answer = typer.prompt("What should it give? (Enter to stop)", default="", show_default=False)
    return (question.inputs, answer) if answer else None
