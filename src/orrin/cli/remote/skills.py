"""`agent.skills`, on a running daemon."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from orrin.cli.remote.calls import Call
from orrin.values.skills import (
    Example,
    Proposal,
    Question,
    Result,
    SandboxReport,
    Skill,
    SkillReport,
)

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class RemoteSkills:
    call: Call

    def all(self) -> list[Skill]:
        return self.call(list[Skill], "GET", "skills")

    def get(self, name: str) -> SkillReport:
        return self.call(SkillReport, "GET", _route(name))

    def learn(
        self,
        name: str,
        examples: Sequence[Example],
        *,
        others: Rows = (),
        columns: Sequence[str] = (),
    ) -> SkillReport:
        return self._write(name, "learn", examples=examples, others=others, columns=columns)

    def questions(self, name: str, examples: Sequence[Example], others: Rows) -> list[Question]:
        route = f"{_route(name)}/questions"
        return self.call(list[Question], "POST", route, examples=examples, others=others)

    def add(
        self, name: str, source: str, examples: Sequence[Example], *, columns: Sequence[str] = ()
    ) -> SkillReport:
        return self._write(name, "add", source=source, examples=examples, columns=columns)

    def draft(
        self, name: str, task: str, examples: Sequence[Example], *, columns: Sequence[str] = ()
    ) -> SkillReport:
        return self._write(name, "draft", task=task, examples=examples, columns=columns)

    def run(self, name: str, rows: Rows) -> list[Result]:
        return self.call(list[Result], "POST", f"{_route(name)}/run", rows=rows)

    def compare(self, name: str, old: int | None = None, new: int | None = None) -> list[str]:
        return self.call(list[str], "POST", f"{_route(name)}/compare", old=old, new=new)

    def approve(self, name: str) -> SkillReport:
        return self._write(name, "approve")

    def disable(self, name: str) -> SkillReport:
        return self._write(name, "disable")

    def roll_back(self, name: str, version: int | None = None) -> SkillReport:
        return self._write(name, "rollback", version=version)

    def remove(self, name: str) -> None:
        self.call(type(None), "DELETE", _route(name))

    def sandbox(self) -> SandboxReport:
        return self.call(SandboxReport, "GET", "sandbox")

    def proposals(self) -> list[Proposal]:
        return self.call(list[Proposal], "GET", "proposals")

    def proposal(self, id_: int) -> Proposal:
        return self.call(Proposal, "GET", f"proposals/{id_}")

    def apply(self, id_: int) -> Proposal:
        return self.call(Proposal, "POST", f"proposals/{id_}/apply")

    def decline(self, id_: int) -> Proposal:
        return self.call(Proposal, "POST", f"proposals/{id_}/decline")

    def undo(self, id_: int) -> Proposal:
        return self.call(Proposal, "POST", f"proposals/{id_}/undo")

    def _write(self, name: str, verb: str, **body: object) -> SkillReport:
        return self.call(SkillReport, "POST", f"{_route(name)}/{verb}", **body)


def _route(name: str) -> str:
    """Whatever was typed must reach the daemon as one name, for it to refuse."""
    typed = name.replace("/", "\N{DIVISION SLASH}") or " "
    return f"skills/{quote(typed, errors='replace')}"
