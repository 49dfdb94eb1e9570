"""Skills and proposals in words."""

import os
from collections.abc import Iterable, Iterator

from orrin.base.text.display import count, shorten
from orrin.skills.types import (
    Inputs,
    MoveState,
    Proposal,
    ProposalState,
    Question,
    Skill,
    SkillReport,
    Version,
)

_MOST_EXAMPLES = 10


def skill_summary(skill: Skill) -> str:
    notes = [f"version {skill.version}", skill.author, count(skill.runs, "run")]
    notes += [f"{skill.state}, as {skill.reason}"] if skill.reason else []
    notes += ["changed on disk, and not run until approved"] if skill.is_changed else []
    about = f": {shorten(skill.description, 160)}" if skill.description else ""
    return f"{skill.name} ({'; '.join(notes)}){about}"


def header_line(columns: Inputs) -> str:
    return f"The header is {_quoted(columns[:-1])} → {_quoted(columns[-1:])}."


def written_lines(report: SkillReport) -> Iterator[str]:
    version = report.current
    yield f"{version.name}, version {version.number}, {_checked(version)}."
    if version.description:
        yield f"  {version.description}"
    if version.number > 1:
        back = f"`orrin skills rollback {version.name}` goes to version {version.number - 1}"
        yield f"  It replaces the one in use; {back}."
    yield from (f"  {question_line(each)}" for each in version.questions)
    if version.questions:
        yield "  Add the right output for such an input to the examples, and learn it again."


def question_line(question: Question) -> str:
    return f"Unsure of {_quoted(question.inputs)}: it could be {_quoted(question.outputs, ' or ')}."


def report_lines(report: SkillReport, shown: Version) -> Iterator[str]:
    yield skill_summary(report.skill)
    for each in report.versions:
        mark = "*" if each.number == report.skill.version else " "
        yield (
            f"{mark} Version {each.number}, {each.time:%Y-%m-%d %H:%M}, {each.author},"
            f" {_checked(each)}, reward {each.reward:+.2f}"
        )
    yield ""
    yield f"Version {shown.number}: {shown.file}, SHA-256 {shown.hash}"
    yield f"The Architect: {'; '.join(shown.review.reasons)}."
    yield f"Checked in {' inside '.join(shown.check.layers)}. Examples:"
    yield from (f"  {_quoted(i)} → {_quoted([o])}" for i, o in shown.examples[:_MOST_EXAMPLES])
    if len(shown.examples) > _MOST_EXAMPLES:
        yield f"  and {len(shown.examples) - _MOST_EXAMPLES:,} more"
    yield from map(question_line, shown.questions)
    yield ""
    yield from shown.source.splitlines()


def proposal_summary(proposal: Proposal) -> str:
    files = count(len(proposal.moves), "file")
    about = f"{files} in {proposal.folder}, by {proposal.skill}"
    return f"Proposal {proposal.id}, {proposal.state}: {about}"


def proposal_lines(proposal: Proposal) -> Iterator[str]:
    yield proposal_summary(proposal)
    for move in proposal.moves:
        old, new = (os.path.relpath(path, proposal.folder) for path in (move.source, move.target))
        notes = [move.state] * (move.state is not MoveState.PLANNED) + [move.note] * bool(move.note)
        yield f"  {old} → {new}" + (f" ({': '.join(notes)})" if notes else "")
    if proposal.state is ProposalState.OFFERED:
        yield f"`orrin skills apply {proposal.id}` makes these moves; `decline` turns them down."
    elif proposal.state in (ProposalState.DONE, ProposalState.PARTLY_UNDONE):
        yield f"`orrin skills undo {proposal.id}` moves them back."


def _checked(version: Version) -> str:
    unseen = f", {version.check.unseen:,} of them unseen" if version.check.unseen else ""
    return f"passed on {count(version.check.examples, 'example')}{unseen}"


def _quoted(texts: Iterable[str], between: str = ", ") -> str:
    return between.join(f"“{shorten(text, 120)}”" for text in texts)
