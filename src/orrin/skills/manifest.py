"""The record of every skill, and of every version that it has had."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import count

from orrin.base import codec
from orrin.base.errors import NotFoundError, SkillError
from orrin.base.store import Migration, Store
from orrin.skills.examples import is_text, quoted
from orrin.skills.types import Skill, Version

MIGRATIONS = (
    Migration(
        "skills.manifest",
        """CREATE TABLE skills (name TEXT PRIMARY KEY COLLATE NOCASE, record TEXT NOT NULL);
        CREATE TABLE skill_versions (
            name TEXT NOT NULL COLLATE NOCASE REFERENCES skills ON DELETE CASCADE,
            number INTEGER NOT NULL,
            file TEXT NOT NULL,
            hash TEXT NOT NULL,
            inputs INTEGER NOT NULL,
            reward REAL NOT NULL,
            record TEXT NOT NULL,
            UNIQUE (name, number)
        )""",
    ),
)

Listener = Callable[[str, Skill | None], None]
"""Told when a skill's state or version changes, or that it is gone."""


class UnknownSkillError(SkillError, NotFoundError):
    """No skill or version goes by that name or number."""


class Manifest:
    def __init__(self, store: Store) -> None:
        self.listeners: list[Listener] = []
        self._store = store
        self._own: list[tuple[Skill, Version]] | None = None

    def __len__(self) -> int:
        return int(self._store.value("SELECT count(*) FROM skills"))

    def all(self) -> list[Skill]:
        rows = self._store.rows("SELECT record FROM skills ORDER BY name")
        return [codec.load(Skill, record) for (record,) in rows]

    def own(self) -> list[tuple[Skill, Version]]:
        """Those that Orrin runs unasked, each with its version in use.

        Sensors ask often, so it is cached. The states in it are current, and the counts are not.
        """
        if (own := self._own) is None:
            select = "SELECT record FROM skills WHERE record ->> 'is_own' ORDER BY name"
            with self._store.transaction():
                skills = [codec.load(Skill, record) for (record,) in self._store.rows(select)]
                own = self._own = [(each, self.version(each.name, each.version)) for each in skills]
        return own

    def free_name(self, *words: str) -> str:
        """A name made of these words that no skill has."""
        stem = "-".join(re.findall(r"[^\W_]+", " ".join(words).lower()))[:44].strip("-") or "skill"
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if not self.find(name))

    def find(self, name: str) -> Skill | None:
        select = "SELECT record FROM skills WHERE name = ?"
        record = self._store.value(select, name) if is_text(name) else None
        return codec.load(Skill, record) if record else None

    def get(self, name: str) -> Skill:
        if skill := self.find(name):
            return skill
        raise UnknownSkillError(f"there is no skill named {quoted([str(name)])}")

    def save(self, skill: Skill, version: Version | None = None) -> None:
        """Counting a run is of no consequence, so that write is lazy."""
        with self._store.transaction():
            before = self.find(skill.name)
            is_news = bool(version) or not before or before.state is not skill.state
            self._store.write(
                "INSERT INTO skills VALUES (?1, ?2) ON CONFLICT DO UPDATE SET record = ?2",
                *(skill.name, codec.dump(skill)),
                lazy=not is_news,
            )
            if version:
                self.record(version)
            if is_news:
                self._announce(skill.name, skill)

    def remove(self, name: str) -> None:
        with self._store.transaction():
            self._store.write("DELETE FROM skills WHERE name = ?", name)
            self._announce(name, None)

    def versions(self, name: str) -> list[Version]:
        """Newest first."""
        return self._versions("name = ? ORDER BY number DESC", name)

    def version(self, name: str, number: int) -> Version:
        if 0 < number < 1 << 31 and (
            found := self._versions("name = ? AND number = ?", name, number)
        ):
            return found[0]
        raise UnknownSkillError(f"{name} has no version {number}")

    def next_number(self, name: str) -> int:
        select = "SELECT coalesce(max(number), 0) + 1 FROM skill_versions WHERE name = ?"
        return int(self._store.value(select, name))

    def seal(self, skill: Skill) -> tuple[str, str, int]:
        """The file, hash and number of inputs of the version in use, without its examples."""
        select = "SELECT file, hash, inputs FROM skill_versions WHERE name = ? AND number = ?"
        ((file, hash_, inputs),) = self._store.rows(select, skill.name, skill.version)
        return file, hash_, inputs

    def record(self, version: Version) -> None:
        self._store.write(
            "INSERT OR REPLACE INTO skill_versions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(version.name, version.number, version.file, version.hash, version.inputs),
            *(version.reward, codec.dump(version)),
        )

    def pay(self, skill: Skill, amount: float) -> None:
        self._store.write(
            "UPDATE skill_versions SET reward = reward + ? WHERE name = ? AND number = ?",
            *(amount, skill.name, skill.version),
            lazy=True,
        )

    def _announce(self, name: str, skill: Skill | None) -> None:
        self._own = None
        for listener in self.listeners:
            listener(name, skill)

    def _versions(self, where: str, *values: object) -> list[Version]:
        rows = self._store.rows(f"SELECT record, reward FROM skill_versions WHERE {where}", *values)
        return [replace(codec.load(Version, each), reward=round(paid, 3)) for each, paid in rows]
