"""The commands that look at skills, and change which are in use."""

from typing import Annotated

import typer

from orrin.base.errors import NotFoundError
from orrin.skills.commands.files import Name
from orrin.skills.commands.wording import report_lines, skill_summary
from orrin.skills.operations import Skills
from orrin.skills.types import SkillReport
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

Number = Annotated[int | None, typer.Argument(show_default=False)]


@app.command()
def show(name: Name, version: Number = None, as_json: Json = False) -> None:
    """Show a skill's versions, and one version's review, examples and source."""
    with connected() as agent:
        report = agent.use(Skills).get(name)
    number = report.skill.version if version is None else version
    if not (shown := next((each for each in report.versions if each.number == number), None)):
        raise NotFoundError(f"{name} has no version {number}")
    output.show(report, report_lines(report, shown), as_json=as_json)


@app.command()
def compare(name: Name, old: Number = None, new: Number = None, as_json: Json = False) -> None:
    """Show what changed between two versions; by default, the latest change."""
    with connected() as agent:
        lines = agent.use(Skills).compare(name, old, new)
    output.show(lines, lines or ["Their source is the same."], as_json=as_json)


@app.command()
def approve(name: Name, as_json: Json = False) -> None:
    """Check a skill again and make it active. An edited file becomes a new version."""
    with connected() as agent:
        _show(agent.use(Skills).approve(name), as_json)


@app.command()
def disable(name: Name, as_json: Json = False) -> None:
    """Stop a skill from running, until it is approved again."""
    with connected() as agent:
        _show(agent.use(Skills).disable(name), as_json)


@app.command()
def rollback(name: Name, version: Number = None, as_json: Json = False) -> None:
    """Go back to another version; by default, the one before."""
    with connected() as agent:
        _show(agent.use(Skills).roll_back(name, version), as_json)


@app.command()
def remove(name: Name) -> None:
    """Delete a skill, with all its versions and examples."""
    with connected() as agent:
        agent.use(Skills).remove(name)
    typer.echo(f"Removed {name}.")


@app.command()
def sandbox(as_json: Json = False) -> None:
    """Say whether the sandbox works here, and which of its layers are on."""
    with connected() as agent:
        report = agent.use(Skills).sandbox()
    state = f"It works: {' inside '.join(report.layers)}." if report.works else "It does not work."
    output.show(report, filter(None, [state, report.problem]), as_json=as_json)


def _show(report: SkillReport, as_json: bool) -> None:
    output.show(report, [skill_summary(report.skill)], as_json=as_json)
