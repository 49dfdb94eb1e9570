"""`orrin llm shape`"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.text.display import count, printable
from orrin.llm.operations import Llm
from orrin.llm.types import FineTuningJob, Traces
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

_SHORT_DIGEST = 12


@app.callback(invoke_without_command=True)
def shape(context: typer.Context, as_json: Json = False) -> None:
    """Fine-tune a model on the answers that went well. With no command, list the jobs."""
    if context.invoked_subcommand is None:
        with connected() as agent:
            jobs = agent.use(Llm).jobs()
        output.show(jobs, list(map(_line, jobs)) or ["There are no jobs."], as_json=as_json)


@app.command()
def export(file: Annotated[Path | None, typer.Argument()] = None) -> None:
    """Write the traces as chat JSONL, to a new file or standard output. Nothing is sent."""
    with connected() as agent:
        traces = agent.use(Llm).traces()
    if file is None:
        typer.echo(traces.jsonl, nl=False)
        return
    try:
        with open(file, "x", encoding="utf-8", opener=lambda p, f: os.open(p, f, 0o600)) as stream:
            stream.write(traces.jsonl)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    typer.echo(printable(f"Wrote {count(traces.count, 'trace')} to {file}"))


@app.command()
def submit(
    model: Annotated[str, typer.Option(help="The base model. By default, the one in use.")] = "",
    confirm: Annotated[
        str, typer.Option(metavar="CODE", help="The code from a run that showed the traces.")
    ] = "",
    as_json: Json = False,
) -> None:
    """Show all that would leave this machine and, if you agree, submit it for fine-tuning."""
    with connected() as agent:
        traces = agent.use(Llm).traces(model)
    if traces.objection:
        raise InputError(traces.objection)
    if not confirm:
        _ask(traces)
    elif confirm != traces.digest[:_SHORT_DIGEST]:
        raise InputError("that code is not for the traces as they now stand; look at them again")
    with connected() as agent:
        _show(agent.use(Llm).submit(traces.digest, model), as_json)


@app.command()
def rollback(as_json: Json = False) -> None:
    """Go back to the model that was in use before the tuned one."""
    with connected() as agent:
        _show(agent.use(Llm).roll_back(), as_json)


@app.command()
def abandon(as_json: Json = False) -> None:
    """Stop following the job that is training."""
    with connected() as agent:
        _show(agent.use(Llm).abandon(), as_json)


def _ask(traces: Traces) -> None:
    typer.echo(traces.jsonl, nl=False)
    what = printable(f"these {traces.count:,} traces to {traces.address}, to tune {traces.model}")
    if not sys.stdin.isatty():
        code = traces.digest[:_SHORT_DIGEST]
        raise InputError(f"nothing was sent; to send {what}, add --confirm {code}")
    with suppress(typer.Abort):
        if typer.confirm(f"Send {what}? The token budget does not cover training.", err=True):
            return
    raise InputError("nothing was sent")


def _show(job: FineTuningJob, as_json: bool) -> None:
    output.show(job, [_line(job)], as_json=as_json)


def _line(job: FineTuningJob) -> str:
    note = f": {job.note}" if job.note else ""
    return f"Job {job.id}, from {job.base_model} at {job.address}, {job.state}{note}"
