"""The commands that answer a proposal to rename or move files."""

from typing import Annotated

import typer

from orrin.skills.commands.wording import proposal_lines, proposal_summary
from orrin.skills.operations import Skills
from orrin.skills.types import Proposal
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)

Id = Annotated[int, typer.Argument(metavar="ID")]
Files = list[str] | None


@app.command()
def proposals(
    id_: Annotated[int | None, typer.Argument(metavar="[ID]")] = None, as_json: Json = False
) -> None:
    """List the proposals to rename or move files, or preview one."""
    with connected() as agent:
        if id_ is not None:
            _show(agent.use(Skills).proposal(id_), as_json)
            return
        found = agent.use(Skills).proposals()
    output.show(found, list(map(proposal_summary, found)) or ["No proposals."], as_json=as_json)


@app.command()
def apply(
    proposal: Id,
    without: Annotated[Files, typer.Option(help="A file to leave out.")] = None,
    as_json: Json = False,
) -> None:
    """Approve a proposal: make the moves in its preview. No file is overwritten."""
    with connected() as agent:
        _show(agent.use(Skills).apply(proposal, without or ()), as_json)


@app.command()
def decline(proposal: Id, as_json: Json = False) -> None:
    """Turn a proposal down. Its files are not offered again."""
    with connected() as agent:
        found = agent.use(Skills).decline(proposal)
    output.show(found, [proposal_summary(found)], as_json=as_json)


@app.command()
def undo(
    proposal: Id,
    only: Annotated[Files, typer.Option(help="One file, by its old name.")] = None,
    as_json: Json = False,
) -> None:
    """Move the files of an applied proposal back."""
    with connected() as agent:
        _show(agent.use(Skills).undo(proposal, only or ()), as_json)


def _show(proposal: Proposal, as_json: bool) -> None:
    output.show(proposal, proposal_lines(proposal), as_json=as_json)
