"""`agent.skills`"""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.skills.types import (
    Example,
    GivenExamples,
    Proposal,
    ProposalState,
    Question,
    Result,
    Rows,
    SandboxReport,
    Skill,
    SkillReport,
)

if TYPE_CHECKING:
    from orrin.skills.wiring import SkillsFeature


class Skills(Operations):
    """Writing under a name that is taken makes a new version. The earlier ones are kept."""

    _skills: "FeatureRef[SkillsFeature]" = FeatureRef("skills")

    @operation("GET skills")
    def all(self) -> list[Skill]:
        return self._skills.library.all()

    @operation("GET skills/{name}")
    def get(self, name: str) -> SkillReport:
        return self._skills.library.report(name)

    @operation("POST skills/{name}/learn", examples=list[Example])
    def learn(
        self,
        name: str,
        examples: GivenExamples,
        *,
        others: Rows = (),
        columns: Sequence[str] = (),
    ) -> SkillReport:
        """Where programs that fit the examples disagree on one of `others`, it has a question."""
        self._skills.authoring.learn(name, list(examples), others, columns)
        return self.get(name)

    @operation("POST skills/{name}/questions", examples=list[Example])
    def questions(self, name: str, examples: GivenExamples, others: Rows) -> list[Question]:
        """What `learn` would be unsure of, the most telling first. Nothing is saved."""
        return self._skills.authoring.questions(name, list(examples), others)

    @operation("POST skills/{name}/add", examples=list[Example])
    def add(
        self, name: str, source: str, examples: GivenExamples, *, columns: Sequence[str] = ()
    ) -> SkillReport:
        self._skills.authoring.add(name, source, examples, columns)
        return self.get(name)

    @operation("POST skills/{name}/draft", examples=list[Example])
    def draft(
        self, name: str, task: str, examples: GivenExamples, *, columns: Sequence[str] = ()
    ) -> SkillReport:
        """Have the LLM write it. The task and some of the examples are sent."""
        self._skills.authoring.draft(name, task, examples, columns)
        return self.get(name)

    def call(self, name: str, *inputs: str) -> str:
        return self._skills.library.call(name, inputs)

    @operation("POST skills/{name}/run")
    def run(self, name: str, rows: Rows) -> list[Result]:
        """A row that the skill cannot handle gets an error, and the others still get outputs."""
        return self._skills.library.run(name, rows)

    @operation("POST skills/{name}/compare")
    def compare(self, name: str, old: int | None = None, new: int | None = None) -> list[str]:
        return self._skills.library.compare(name, old, new)

    @operation("POST skills/{name}/approve")
    def approve(self, name: str) -> SkillReport:
        """Check a skill again and make it active. An edited file becomes a new version."""
        self._skills.library.approve(name)
        return self.get(name)

    @operation("POST skills/{name}/disable")
    def disable(self, name: str) -> SkillReport:
        self._skills.library.disable(name)
        return self.get(name)

    @operation("POST skills/{name}/rollback")
    def roll_back(self, name: str, version: int | None = None) -> SkillReport:
        self._skills.library.roll_back(name, version)
        return self.get(name)

    @operation("DELETE skills/{name}")
    def remove(self, name: str) -> None:
        """Delete every version, with its file and examples."""
        self._skills.library.remove(name)

    @operation("GET sandbox")
    def sandbox(self) -> SandboxReport:
        return self._skills.pipeline.sandbox.report()

    @operation("GET proposals")
    def proposals(self) -> list[Proposal]:
        """The latest, with those that wait for an answer first."""
        return list(map(_looked_for, self._skills.proposals.latest()))

    @operation("GET proposals/{proposal}")
    def proposal(self, id_: int) -> Proposal:
        return _looked_for(self._skills.proposals.get(id_))

    @operation("POST proposals/{proposal}/apply")
    def apply(self, id_: int, without: Sequence[str] = ()) -> Proposal:
        """Approve a proposal: make the moves that it shows, less those of the files `without`."""
        return self._answered(self._skills.mover.apply(id_, without), useful=True)

    @operation("POST proposals/{proposal}/decline")
    def decline(self, id_: int) -> Proposal:
        return self._answered(self._skills.mover.decline(id_), useful=False)

    @operation("POST proposals/{proposal}/undo")
    def undo(self, id_: int, only: Sequence[str] = ()) -> Proposal:
        """To take back `only` some of the files is no verdict on the rule."""
        proposal = self._skills.mover.undo(id_, only)
        if only and proposal.state is not ProposalState.UNDONE:
            return proposal
        return self._answered(proposal, useful=False)

    def _answered(self, proposal: Proposal, *, useful: bool) -> Proposal:
        self._skills.hear_answer(proposal, useful=useful)
        return proposal


def _looked_for(proposal: Proposal) -> Proposal:
    missing = (move.source for move in proposal.moves if not os.path.lexists(move.place))
    return replace(proposal, missing=tuple(missing))
