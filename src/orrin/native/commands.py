"""`orrin native`"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from orrin.base.errors import InputError
from orrin.base.text.display import duration
from orrin.native import files
from orrin.native.operations import Native
from orrin.native.types import Gate, NativeStatus, Run, Training
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

OptionalFile = Annotated[Path | None, typer.Argument(metavar="[FILE]")]

_RUNS_LISTED = 5


@app.callback(invoke_without_command=True)
def native(context: typer.Context, as_json: Json = False) -> None:
    """The small language model that learns from what Orrin reads."""
    if context.invoked_subcommand is None:
        status(as_json)


@app.command()
def status(as_json: Json = False) -> None:
    """Show the model, its jobs and its latest runs."""
    with connected() as agent:
        report = agent.use(Native).status()
    output.show(report, _status_lines(report), as_json=as_json)


@app.command()
def train(
    file: OptionalFile = None,
    minutes: Annotated[float, typer.Option(help="The most CPU time to spend.")] = 10,
    as_json: Json = False,
) -> None:
    """Train now on all that Orrin has read. A text FILE joins that for good."""
    with connected() as agent, _progress("Training") as show:

        def on_progress(training: Training) -> None:
            bits = training.bits_per_byte
            show(training.share_done, f"{bits:.3f} bits per byte" if bits else "")

        run = files.train(agent.use(Native), file, minutes, on_progress)
    output.show(run, [_outcome(run)], as_json=as_json)


@app.command("eval")
def evaluate(file: Path, as_json: Json = False) -> None:
    """Measure how well the model predicts a text file. Nothing is stored."""
    with connected() as agent, _progress("Measuring") as show:
        found = files.evaluate(agent.use(Native), file, lambda share: show(share, ""))
    line = (
        f"{found.bits_per_byte:.3f} bits per byte over {found.bytes:,} bytes "
        f"({found.transformer_bits_per_byte:.3f} by the transformer alone)"
    )
    output.show(found, [line], as_json=as_json)


@app.command()
def sample(
    prompt: Annotated[str, typer.Argument()] = "",
    length: Annotated[int, typer.Option(help="In bytes.")] = 300,
    seed: int | None = None,
    as_json: Json = False,
) -> None:
    """Print made-up text in the style of what it has read."""
    with connected() as agent:
        text = agent.use(Native).sample(prompt, length, seed)
    if not as_json:
        typer.echo("Made up by the native model; none of it is fact.", err=True)
    output.show({"text": text}, (prompt + text).split("\n"), as_json=as_json)


@app.command()
def stop() -> None:
    """Stop training. The next run resumes from the last checkpoint."""
    with connected() as agent:
        agent.use(Native).stop()


@app.command()
def forget(
    file: OptionalFile = None,
    everything: Annotated[bool, typer.Option("--all", help="Every such file.")] = False,
) -> None:
    """Take a FILE that was given to `train` out of the corpus, and discard the model."""
    if everything == bool(file):
        raise InputError("give either a file or --all")
    with connected() as agent:
        agent.use(Native).forget(files.name_of(file) if file else None)
    typer.echo("Done. The model will be rebuilt from what is left.")


@contextmanager
def _progress(title: str) -> Iterator[Callable[[float, str], None]]:
    if not sys.stderr.isatty():
        yield lambda _share, _note: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1.0)
        yield lambda share, note: bar.update(task, completed=share, description=f"{title} {note}")


def _outcome(run: Run) -> str:
    if run.after is None:
        return ": ".join(filter(None, (run.outcome.capitalize(), run.reason)))
    effort = f"{duration(run.seconds)} on {run.corpus_bytes:,} bytes"
    if run.outcome == "improved":
        return f"Improved from {run.before:.3f} to {run.after:.3f} bits per byte, in {effort}"
    return f"No better than {run.after:.3f} bits per byte after {effort}; the model is unchanged"


def _job(gate: Gate, measure: str) -> str:
    state = "passes" if gate.is_open else "off"
    return f"{state}: {measure} is {gate.measured:.2f}, and must be {gate.bar:.2f}"


def _status_lines(report: NativeStatus) -> Iterator[str]:
    rows = {"Model": [report.summary]}
    if model := report.model:
        rows["Parameters"] = [f"{model.parameters:,}"]
        rows["Surprise"] = [_job(model.surprise, "its AUC against shuffled words")]
        rows["Completions"] = [_job(model.completions, "the share of keystrokes saved")]
    rows["Budget"] = [f"{report.minutes_today:.1f} of {report.daily_minutes:g} CPU minutes a day"]
    rows["Files"] = report.files
    rows["Runs"] = [f"{r.time:%Y-%m-%d %H:%M} {_outcome(r)}" for r in report.runs[-_RUNS_LISTED:]]
    for title, lines in rows.items():
        yield from (f"{'' if index else title:<13}{line}" for index, line in enumerate(lines))
