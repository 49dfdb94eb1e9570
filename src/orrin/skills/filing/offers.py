"""Tries each filing rule on its folder, and turns what it says into a proposal."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from orrin.base.clock import HOUR
from orrin.base.errors import SkillError
from orrin.base.text.display import count
from orrin.base.worker import UNTIL_WOKEN, Wake
from orrin.senses.files.changes import Change, Verb
from orrin.skills.examples import quoted
from orrin.skills.filing.bounds import Bounds
from orrin.skills.filing.proposals import Proposals
from orrin.skills.filing.rules import is_for
from orrin.skills.library import Library
from orrin.skills.types import Filing, Move, Skill, SkillState, Version
from orrin.values import origins
from orrin.values.payloads import Row
from orrin.values.percepts import Percept, Post, Urge

KIND = "skill.offer"
MOST_MOVES = 500
APART = HOUR
"""Between two offers of one rule."""


@dataclass(kw_only=True)
class Offers:
    library: Library
    proposals: Proposals
    bounds: Bounds
    files_in: Callable[[str], Sequence[str]]
    placed_by_user: Callable[[], set[str]]
    post: Post
    wake: Wake
    _up_to_date: set[str] = field(default_factory=set)

    def on_change(self, change: Change) -> None:
        if change.verb in (Verb.CREATED, Verb.MOVED):
            for skill, version in self.library.pipeline.manifest.own():
                if version.filing and is_for(version.filing, change.path):
                    self._look_again(skill.name)

    def on_skill(self, name: str, skill: Skill | None) -> None:
        """What an earlier version proposed, or one that no longer runs, is taken back."""
        if not skill or skill.state is not SkillState.DEMOTED:
            self.proposals.withdraw(name)
        if skill and skill.is_own:
            self._look_again(name)

    def _look_again(self, name: str) -> None:
        self._up_to_date.discard(name)
        self.wake()

    def step(self) -> float:
        pipeline, pause = self.library.pipeline, UNTIL_WOKEN
        for skill, version in pipeline.manifest.own():
            if version.filing and skill.state.runs and skill.name not in self._up_to_date:
                last = self.proposals.last_time(skill.name)
                if last and 0 < (rest := last + APART - pipeline.clock.time()) <= APART:
                    pause = min(pause, rest)
                    continue
                self._up_to_date.add(skill.name)
                self._offer(version, version.filing)
        return pause

    def _offer(self, version: Version, filing: Filing) -> None:
        if not (moves := self._plan(version, filing)):
            return
        pipeline = self.library.pipeline
        with pipeline.store.transaction():
            id_ = self.proposals.add(version.name, filing.folder, moves)
            files = count(len(moves), "more file")
            self.post(
                Percept(
                    kind=KIND,
                    text=f"{version.name} fits {files} in {os.path.basename(filing.folder)}",
                    gist=version.name,
                    origin=origins.ORRIN,
                    theme=f"{KIND}:{id_}",
                    time=pipeline.clock.time(),
                    intensity=0.3,
                    payload=Row(id_),
                    urge=Urge.INTERRUPT,
                )
            )
        if len(moves) == MOST_MOVES:
            self._look_again(version.name)

    def _plan(self, version: Version, filing: Filing) -> list[Move]:
        """The rule only says where. Whether a file may go there is not up to it."""
        left_alone = self.proposals.settled(filing.folder) | self.placed_by_user()
        paths = [
            p for p in self.files_in(filing.folder) if is_for(filing, p) and p not in left_alone
        ]
        rows = [(os.path.basename(path),) for path in paths[: 4 * MOST_MOVES]]
        try:
            results = self.library.run(version.name, rows) if rows else []
        except SkillError:
            return []  # the library has counted it against the skill, if it was the skill's fault
        doubts = {question.inputs: question.outputs for question in version.questions}
        folders = _Folders()
        moves = [
            Move(path, folders.spelled(os.path.join(filing.folder, result.output)), note=note)
            for path, row, result in zip(paths, rows, results, strict=False)
            if os.path.basename(result.output).strip(". ")
            for note in [_doubt(result.output, doubts.get(row, ()))]
        ]
        wanted = Counter(move.target.casefold() for move in moves)
        return [
            move
            for move in moves
            if wanted[move.target.casefold()] == 1
            and not self.bounds.objection(move.source, move.target)
        ][:MOST_MOVES]


class _Folders:
    """Keeps a plan from making a folder that differs from another only in its letter case."""

    def __init__(self) -> None:
        self._within: dict[Path, dict[str, str]] = {}

    def spelled(self, target: str) -> str:
        path = Path(os.path.normpath(target))
        folder = Path(path.anchor)
        for name in path.parent.parts[1:]:
            is_there = os.path.isdir(folder / name)
            folder /= name if is_there else self._known(folder).setdefault(name.casefold(), name)
        return str(folder / path.name)

    def _known(self, folder: Path) -> dict[str, str]:
        if folder not in self._within:
            _, names, _ = next(os.walk(folder), ("", [], []))
            self._within[folder] = {name.casefold(): name for name in names}
        return self._within[folder]


def _doubt(chosen: str, outputs: Sequence[str]) -> str:
    rivals = [each for each in outputs if each and each != chosen]
    return f"unsure: your own moves also fit {quoted(rivals[:2])}" if rivals else ""
