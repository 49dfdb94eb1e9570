"""Skills that have been written: running them, judging them, and changing which are in use."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from orrin.base.errors import InputError, SkillError
from orrin.base.text.decoding import decode
from orrin.base.text.display import count
from orrin.core.effects import standard
from orrin.skills import lifecycle
from orrin.skills.examples import accepted_inputs, quoted
from orrin.skills.pipeline import Pipeline, digest
from orrin.skills.sandbox import StoppedError
from orrin.skills.types import Author, Result, Skill, SkillReport, SkillState, Version

MOST_ROWS = 5000


@dataclass(frozen=True)
class Library:
    pipeline: Pipeline

    def all(self) -> list[Skill]:
        with self.pipeline.store.transaction():
            return list(map(self._inspected, self.pipeline.manifest.all()))

    def report(self, name: str) -> SkillReport:
        with self.pipeline.store.transaction():
            skill = self._inspected(self.pipeline.manifest.get(name))
            return SkillReport(skill, self.pipeline.manifest.versions(skill.name))

    def run(self, name: str, rows: Sequence[Sequence[str]]) -> list[Result]:
        """A row that the skill cannot handle gets an error. One that meets a limit ends the run."""
        if len(rows) > MOST_ROWS:
            raise SkillError(f"a skill takes at most {MOST_ROWS:,} rows at a time")
        skill, given = self.pipeline.manifest.get(name), list(map(accepted_inputs, rows))
        source, results = self._checked_source(skill, set(map(len, given))), {}
        for row in dict.fromkeys(given):
            try:
                results[row] = self.pipeline.sandbox.run(source, row)
            except StoppedError as error:
                self._count_run(skill, worked=False)
                raise SkillError(f"{skill.name} failed on {quoted(row)}: {error}") from None
        if all(result.error for result in results.values()):
            if skill.author is not Author.SYNTHESISER:  # whose errors say that a row does not fit
                self._count_run(skill, worked=False)
        elif not skill.is_own or any(result.output for result in results.values()):
            self._count_run(skill, worked=True)
        return [results[row] for row in given]

    def call(self, name: str, inputs: Sequence[str]) -> str:
        (result,) = self.run(name, [inputs])
        if result.error:
            raise SkillError(f"{name} failed on {quoted(inputs)}: {result.error}")
        return result.output

    def hear_verdict(self, name: str, subject: str, *, useful: bool | None) -> None:
        """The user has judged something that the skill found or proposed."""
        manifest, worth = (
            self.pipeline.manifest,
            {True: standard.USEFUL, False: standard.NOT_USEFUL, None: 0.0},
        )
        with self.pipeline.store.transaction():
            if skill := manifest.find(name):
                earlier = worth[skill.verdicts.get(subject)]
                manifest.pay(skill, worth[useful] - earlier)
                now = self.pipeline.clock.time()
                manifest.save(lifecycle.after_verdict(skill, now, subject, useful=useful))

    def disable(self, name: str) -> None:
        self._change(
            name,
            lambda s, now: lifecycle.moved_to(SkillState.DISABLED, s, "you turned it off", now),
        )

    def approve(self, name: str) -> None:
        """Check a skill again and make it active. An edited file becomes a new version."""
        pipeline, report = self.pipeline, self.report(name)
        current = report.current
        edited = pipeline.writer.read(current.file) if report.skill.is_changed else None
        if edited is None:
            pipeline.examine(_checkable(current))
            pipeline.put_in_use(current, enable=True)
            return
        try:
            source = decode(edited)
        except InputError as error:
            raise SkillError(f"cannot read {current.file}: {error}") from None
        draft = replace(_checkable(current), source=source, author=Author.EDITOR)
        pipeline.produce_and_check(replace(draft, unseen=0, questions=()), enable=True)
        pipeline.writer.write(current.file, current.source)

    def roll_back(self, name: str, number: int | None = None) -> None:
        """By default, to the version before the one in use, or to that one if it was edited."""
        skill = self._inspected(self.pipeline.manifest.get(name))
        if number is None:
            number = skill.version - (not skill.is_changed)
            if not number:
                raise SkillError(f"{skill.name} has no earlier version")
        version = self.pipeline.manifest.version(skill.name, number)
        self.pipeline.examine(_checkable(version))
        self.pipeline.put_in_use(version)

    def compare(self, name: str, old: int | None = None, new: int | None = None) -> list[str]:
        """A unified diff. By default, the version in use against the one before, or its file."""
        report, manifest = self.report(name), self.pipeline.manifest
        after = report.current if new is None else manifest.version(report.skill.name, new)
        if report.skill.is_changed and old is new is None:
            on_disk = (self.pipeline.writer.read(after.file) or b"").decode(errors="replace")
            return _diff(after.source, on_disk, f"version {after.number}", after.file)
        if old is None and after.number == 1:
            raise SkillError(f"{after.name} has no earlier version")
        before = manifest.version(after.name, after.number - 1 if old is None else old)
        labels = f"version {before.number}", f"version {after.number}"
        return _diff(before.source, after.source, *labels)

    def remove(self, name: str) -> None:
        with self.pipeline.store.transaction():
            report = self.report(name)
            for version in report.versions:
                self.pipeline.writer.delete(version.file)
            self.pipeline.manifest.remove(report.skill.name)

    def expire(self, now: float) -> None:
        for skill, _ in self.pipeline.manifest.own():
            self._change(skill.name, lifecycle.judged)

    def _inspected(self, skill: Skill) -> Skill:
        file, hash_, _ = self.pipeline.manifest.seal(skill)
        return replace(skill, is_changed=digest(self.pipeline.writer.read(file) or b"") != hash_)

    def _checked_source(self, skill: Skill, widths: set[int]) -> str:
        """The bytes that are hashed are the bytes that run."""
        name, (file, hash_, inputs) = skill.name, self.pipeline.manifest.seal(skill)
        remedy = f"`orrin skills approve {name}` checks it again"
        if not skill.state.runs:
            raise SkillError(f"{name} is {skill.state}, as {skill.reason}; {remedy}")
        source = self.pipeline.writer.read(file) or b""
        if digest(source) != hash_:
            raise SkillError(f"{file} has changed since it was checked; {remedy}")
        if not widths:
            raise SkillError("there are no rows to run it on")
        for width in widths - {inputs}:
            raise SkillError(f"{name} takes {count(inputs, 'input')}, not {width}")
        return source.decode()

    def _count_run(self, skill: Skill, *, worked: bool) -> None:
        with self.pipeline.store.transaction():
            latest = self.pipeline.manifest.find(skill.name)
            if latest and latest.version == skill.version:
                if not worked:
                    self.pipeline.manifest.pay(skill, standard.FAILURE)
                now = self.pipeline.clock.time()
                self.pipeline.manifest.save(lifecycle.after_run(latest, now, worked=worked))

    def _change(self, name: str, change: Callable[[Skill, float], Skill]) -> None:
        with self.pipeline.store.transaction():
            skill = self.pipeline.manifest.get(name)
            self.pipeline.manifest.save(change(skill, self.pipeline.clock.time()))


def _checkable(version: Version) -> Version:
    if not (version.examples and version.source):
        raise SkillError(
            f"version {version.number} of {version.name} cannot be checked again,"
            " as what it needs was secret or has been forgotten; teach it anew"
        )
    return version


def _diff(old: str, new: str, was: str, now: str) -> list[str]:
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), was, now, lineterm="")
    return list(lines)
