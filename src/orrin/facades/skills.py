"""`agent.skills`"""

from collections.abc import Sequence
from dataclasses import replace

from orrin.peers import architect
from orrin.runtime.engine import Engine
from orrin.skills import drafting, learning
from orrin.skills.examples import MOST_OTHERS, GivenExamples, accepted, accepted_inputs, repeated
from orrin.values import origins
from orrin.values.skills import (
    Author,
    Draft,
    Inputs,
    Proposal,
    Question,
    Result,
    SandboxReport,
    Skill,
    SkillReport,
)


class Skills:
    """Writing under a name that is taken makes a new version. The earlier ones are kept."""

    def __init__(self, engine: Engine) -> None:
        self._part = engine.services.skills
        self._library, self._workshop = self._part.library, self._part.workshop
        self._llm = engine.services.llm
        self._part.roster.keep(engine.registry)

    def all(self) -> list[Skill]:
        return self._library.all()

    def get(self, name: str) -> SkillReport:
        return self._library.report(name)

    def learn(
        self,
        name: str,
        examples: GivenExamples,
        *,
        others: Sequence[Sequence[str]] = (),
        columns: Sequence[str] = (),
    ) -> SkillReport:
        """Where programs that fit the examples disagree on one of `others`, it has a question."""
        given = list(examples)
        blank = _draft(name, "", Author.SYNTHESISER, given, columns)
        learning.learn(self._workshop, blank, _fitting(blank, others), repeats=repeated(given))
        return self.get(name)

    def questions(
        self, name: str, examples: GivenExamples, others: Sequence[Sequence[str]]
    ) -> list[Question]:
        """What `learn` would be unsure of, the most telling first. Nothing is saved."""
        given = list(examples)
        blank = _draft(name, "", Author.SYNTHESISER, given, ())
        return list(learning.questions(blank, _fitting(blank, others), repeats=repeated(given)))

    def add(
        self, name: str, source: str, examples: GivenExamples, *, columns: Sequence[str] = ()
    ) -> SkillReport:
        self._workshop.produce_and_check(_draft(name, source, Author.USER, examples, columns))
        return self.get(name)

    def draft(
        self, name: str, task: str, examples: GivenExamples, *, columns: Sequence[str] = ()
    ) -> SkillReport:
        """Have the LLM write it. The task and some of the examples are sent."""
        blank = replace(_draft(name, "", Author.LLM, examples, columns), description=task)
        drafting.draft_with_llm(self._workshop, blank, self._llm.ask_llm, architect.MODULES)
        return self.get(name)

    def call(self, name: str, *inputs: str) -> str:
        return self._library.call(name, inputs)

    def run(self, name: str, rows: Sequence[Sequence[str]]) -> list[Result]:
        """A row that the skill cannot handle gets an error, and the others still get outputs."""
        return self._library.run(name, rows)

    def compare(self, name: str, old: int | None = None, new: int | None = None) -> list[str]:
        return self._library.compare(name, old, new)

    def approve(self, name: str) -> SkillReport:
        """Check a skill again and make it active. An edited file becomes a new version."""
        self._library.approve(name)
        return self.get(name)

    def disable(self, name: str) -> SkillReport:
        self._library.disable(name)
        return self.get(name)

    def roll_back(self, name: str, version: int | None = None) -> SkillReport:
        self._library.roll_back(name, version)
        return self.get(name)

    def remove(self, name: str) -> None:
        """Delete every version, with its file and examples."""
        self._library.remove(name)

    def sandbox(self) -> SandboxReport:
        return self._workshop.sandbox.report()

    def proposals(self) -> list[Proposal]:
        """The latest, with those that wait for an answer first."""
        return self._part.proposals.latest()

    def proposal(self, id_: int) -> Proposal:
        return self._part.proposals.get(id_)

    def apply(self, id_: int) -> Proposal:
        """Approve a proposal: make the moves that it shows, and no others."""
        return self._answered(self._part.mover.apply(id_), useful=True)

    def decline(self, id_: int) -> Proposal:
        return self._answered(self._part.mover.decline(id_), useful=False)

    def undo(self, id_: int) -> Proposal:
        return self._answered(self._part.mover.undo(id_), useful=False)

    def _answered(self, proposal: Proposal, *, useful: bool) -> Proposal:
        self._part.hear_answer(proposal, useful=useful)
        return proposal


def _draft(
    name: str, source: str, author: Author, examples: GivenExamples, columns: Sequence[str]
) -> Draft:
    return Draft(
        name=name,
        source=source,
        author=author,
        origin=origins.USER,
        examples=accepted(examples),
        columns=accepted_inputs(columns) if columns else (),
    )


def _fitting(blank: Draft, others: Sequence[Sequence[str]]) -> list[Inputs]:
    return [row for row in map(accepted_inputs, others[:MOST_OTHERS]) if len(row) == blank.width]
