"""`orrin simulate`: weeks of the real loop in a simulated world."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from orrin.base.errors import InputError
from orrin.base.home import Home
from orrin.base.text.display import printable
from orrin.base.text.paths import expanded
from orrin.surfaces.cli import output
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

Scenario = Annotated[str, typer.Argument(help="quiet, busy, shifting, outages, or a TOML file.")]
Days = Annotated[int, typer.Option(metavar="N", help="How many days to simulate.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same decisions.")]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Where to write the HTML report.")
]


@app.command()
def simulate(
    scenario: Scenario,
    days: Days = 30,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Run the real loop for weeks in a simulated world, and write a report with plots.

    Your own Orrin learns nothing from it. To switch a mechanism off, set its variable, such as
    ORRIN_BINDING=0.
    """
    # Slow to import, and only this command needs them.
    from orrin.base.settings import load_settings
    from orrin.simulation import run, scores
    from orrin.simulation.report import page
    from orrin.simulation.scenario import load_scenario

    world, settings = load_scenario(scenario), load_settings(Home.default().config)
    name = Path(scenario).stem
    file = (expanded(report) if report else Path(f"{name}-{days}-days-seed-{seed}.html")).absolute()
    _check_writable(file)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Simulating", total=days)
        record = run.simulate(
            world, days=days, seed=seed, settings=settings, on_day=lambda _: progress.advance(task)
        )
    with _writing(file):
        title = printable(f"{name}, seed {seed}")
        file.write_text(page(title, world, settings, record), encoding="utf-8")
    found, where = scores.score([record]), printable(str(file))
    rows = {**found.in_words(), "Digest of the decisions": record.digest, "Report": where}
    output.show(
        {"scores": found, "breaches": record.breaches, "digest": record.digest, "report": where},
        (f"{title:<28}{text}" for title, text in rows.items()),
        as_json=as_json,
    )


def _check_writable(file: Path) -> None:
    """Before the run, which would otherwise be lost."""
    with _writing(file):
        if file.suffix.lower() not in (".html", ".htm") or not file.parent.is_dir():
            raise InputError(f"cannot write {file}: name an .html file in a folder that exists")
        if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
            raise InputError(f"cannot write {file}: name another with --report")


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
