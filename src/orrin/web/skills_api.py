"""The routes for skills, and for the file changes that they propose."""

from typing import Annotated

from fastapi import APIRouter, Body

from orrin.agent import Orrin
from orrin.facades.skills import Skills
from orrin.values.skills import (
    Example,
    Inputs,
    Proposal,
    Question,
    Result,
    SandboxReport,
    Skill,
    SkillReport,
)
from orrin.web.api import Text

Examples = Annotated[list[Example], Body(embed=True)]
Rows = Annotated[tuple[Inputs, ...], Body(embed=True)]
Columns = Annotated[Inputs, Body()]
Number = Annotated[int | None, Body(embed=True)]


def routes(agent: Orrin) -> APIRouter:
    router = APIRouter()
    for add in (_add_writing, _add_managing, _add_proposals):
        add(router, agent.skills)
    return router


def _add_writing(router: APIRouter, skills: Skills) -> None:
    @router.post("/skills/{name}/learn")
    def learn_skill(
        name: str, examples: Examples, others: Rows = (), columns: Columns = ()
    ) -> SkillReport:
        return skills.learn(name, examples, others=others, columns=columns)

    @router.post("/skills/{name}/questions")
    def skill_questions(name: str, examples: Examples, others: Rows) -> list[Question]:
        return skills.questions(name, examples, others)

    @router.post("/skills/{name}/add")
    def add_skill(
        name: str, source: Text, examples: Examples, columns: Columns = ()
    ) -> SkillReport:
        return skills.add(name, source, examples, columns=columns)

    @router.post("/skills/{name}/draft")
    def draft_skill(
        name: str, task: Text, examples: Examples, columns: Columns = ()
    ) -> SkillReport:
        return skills.draft(name, task, examples, columns=columns)

    @router.post("/skills/{name}/run")
    def run_skill(name: str, rows: Rows) -> list[Result]:
        return skills.run(name, rows)

    @router.get("/sandbox")
    def sandbox() -> SandboxReport:
        return skills.sandbox()


def _add_managing(router: APIRouter, skills: Skills) -> None:
    @router.get("/skills")
    def list_skills() -> list[Skill]:
        return skills.all()

    @router.get("/skills/{name}")
    def get_skill(name: str) -> SkillReport:
        return skills.get(name)

    @router.post("/skills/{name}/compare")
    def compare_versions(name: str, old: Number = None, new: Number = None) -> list[str]:
        return skills.compare(name, old, new)

    @router.post("/skills/{name}/approve")
    def approve_skill(name: str) -> SkillReport:
        return skills.approve(name)

    @router.post("/skills/{name}/disable")
    def disable_skill(name: str) -> SkillReport:
        return skills.disable(name)

    @router.post("/skills/{name}/rollback")
    def roll_back_skill(name: str, version: Number = None) -> SkillReport:
        return skills.roll_back(name, version)

    @router.delete("/skills/{name}")
    def remove_skill(name: str) -> None:
        skills.remove(name)


def _add_proposals(router: APIRouter, skills: Skills) -> None:
    @router.get("/proposals")
    def list_proposals() -> list[Proposal]:
        return skills.proposals()

    @router.get("/proposals/{proposal}")
    def get_proposal(proposal: int) -> Proposal:
        return skills.proposal(proposal)

    @router.post("/proposals/{proposal}/apply")
    def apply_proposal(proposal: int) -> Proposal:
        return skills.apply(proposal)

    @router.post("/proposals/{proposal}/decline")
    def decline_proposal(proposal: int) -> Proposal:
        return skills.decline(proposal)

    @router.post("/proposals/{proposal}/undo")
    def undo_proposal(proposal: int) -> Proposal:
        return skills.undo(proposal)
