"""`orrin skills`"""

import typer

from orrin.skills.commands import managing, moving, running, teaching
from orrin.skills.commands.wording import proposal_summary, skill_summary
from orrin.skills.operations import Skills
from orrin.skills.types import ProposalState
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)
for commands in (teaching, running, managing, moving):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def skills(context: typer.Context, as_json: Json = False) -> None:
    """Teach, run and manage skills: small programs that run only in the sandbox."""
    if context.invoked_subcommand is None:
        list_skills(as_json)


@app.command("list")
def list_skills(as_json: Json = False) -> None:
    """List the skills, and any file changes that wait for you."""
    with connected() as agent:
        found, proposals = agent.use(Skills).all(), agent.use(Skills).proposals()
    lines = list(map(skill_summary, found)) or ["No skills. Try `orrin skills learn --help`."]
    lines += [proposal_summary(each) for each in proposals if each.state is ProposalState.OFFERED]
    output.show(found, lines, as_json=as_json)
