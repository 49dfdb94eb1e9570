"""Remembers how the user renames and moves files, and notices when three go the same way."""

import os
import re
from collections.abc import Callable, Iterator, Sequence

from orrin.base.clock import DAY, MINUTE
from orrin.base.errors import SkillError
from orrin.base.store import Migration
from orrin.base.text.forgotten import Forgotten
from orrin.base.worker import Wake
from orrin.senses.files.changes import Change, Verb
from orrin.senses.files.survey import Signature
from orrin.skills.examples import has_secret
from orrin.skills.filing.names import extension_of, opening_of
from orrin.skills.library import Library
from orrin.skills.opportunities import Opportunities
from orrin.skills.types import Author, Draft, Example, Filing
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "skills.moves_seen",
        """CREATE TABLE moves_seen (
            id INTEGER PRIMARY KEY,
            folder TEXT NOT NULL,
            source TEXT NOT NULL,
            target TEXT NOT NULL,
            time REAL NOT NULL,
            is_judged INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX moves_seen_by_target ON moves_seen (target)""",
    ),
)

ENOUGH = 3
MOST_EXAMPLES = 6
MOST_RULES = 30
MOST_REMEMBERED = 1000
KEPT_FOR = 120 * DAY
_ONE_MOVE = 10 * MINUTE
_UNFINISHED = re.compile(r"(?i).*\.(?:(?:op)?download|partial|filepart|incomplete|crswap|!qb|!ut)")
"""It is a program that renames these, once it has written them."""


class MoveDetector:
    def __init__(
        self,
        library: Library,
        opportunities: Opportunities,
        is_own: Callable[[str, str], bool],
        wake: Wake,
    ) -> None:
        self._library = library
        self._store = library.pipeline.store
        self._clock = library.pipeline.clock
        self._manifest = library.pipeline.manifest
        self._opportunities = opportunities
        self._is_own = is_own
        self._wake = wake
        self._unpaired: dict[Signature | tuple[str, int], Change] = {}
        self._has_news = True

    def on_change(self, change: Change) -> None:
        """A move between two watched folders arrives as a deletion and a creation."""
        if change.verb is Verb.MOVED:
            self._note(change.moved_from, change.path)
        elif change.verb in (Verb.CREATED, Verb.DELETED):
            self._pair(change)

    def step(self) -> None:
        if not self._has_news:
            return
        with self._store.transaction():
            self._has_news = False
            self._store.write(
                "DELETE FROM moves_seen WHERE id <= (SELECT max(id) FROM moves_seen) - ?",
                MOST_REMEMBERED,
            )
            rows = self._store.rows(
                "SELECT folder, count(*) FROM moves_seen WHERE NOT is_judged GROUP BY folder"
            )
            self._store.write("UPDATE moves_seen SET is_judged = 1 WHERE NOT is_judged", lazy=True)
        for folder, new in rows:
            if os.path.isdir(folder):  # or else it was the folder that was renamed
                self._judge(folder, new)

    def targets(self) -> set[str]:
        """Files that are where the user put them."""
        return {target for (target,) in self._store.rows("SELECT target FROM moves_seen")}

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM moves_seen WHERE time < ?", now - KEPT_FOR)

    def forget(self, forgotten: Forgotten) -> None:
        for id_, paths in self._store.rows("SELECT id, source || ' ' || target FROM moves_seen"):
            if forgotten.unquote(paths) != paths:
                self._store.write("DELETE FROM moves_seen WHERE id = ?", id_)

    def _pair(self, change: Change) -> None:
        """On another disk it is a new file, and is known only by its name and size."""
        likeness = os.path.basename(change.path), change.signature.size
        same, alike = self._unpaired.pop(change.signature, None), self._unpaired.pop(likeness, None)
        for other in (
            same,
            alike if alike and alike.signature.device != change.signature.device else None,
        ):
            if other and other.verb is not change.verb and other.path != change.path:
                gone, new = (other, change) if change.verb is Verb.CREATED else (change, other)
                self._note(gone.path, new.path)
                return
        self._unpaired[change.signature] = self._unpaired[likeness] = change
        while len(self._unpaired) > 2 * MOST_REMEMBERED:
            del self._unpaired[next(iter(self._unpaired))]

    def _note(self, source: str, target: str) -> None:
        """Renaming a file and then filing it, or mending a slip, is one move."""
        is_users = not (_UNFINISHED.fullmatch(source) or self._is_own(source, target))
        if not is_users or has_secret((source, target)):
            return
        now = self._clock.time()
        delete = "DELETE FROM moves_seen WHERE target = ? AND time > ? RETURNING source"
        source = self._store.write(delete, source, now - _ONE_MOVE, lazy=True) or source
        if source != target:
            self._store.write(
                "INSERT INTO moves_seen (folder, source, target, time) VALUES (?, ?, ?, ?)",
                *(os.path.dirname(source), source, target, now),
                lazy=True,
            )
            self._has_news = True
            self._wake()

    def _judge(self, folder: str, new: int) -> None:
        select = "SELECT source, target FROM moves_seen WHERE folder = ? ORDER BY id"
        moves = [
            ((os.path.basename(source),), os.path.relpath(target, folder))
            for source, target in self._store.rows(select, folder)
        ]
        habits = (_habit_of(move, moves) for move in moves[-min(new, 4 * MOST_EXAMPLES) :])
        for sort, examples in dict(filter(None, habits)).items():
            if name := self._name_for(Filing(folder=folder, sort=sort), examples[-1]):
                self._add_opportunity(name, Filing(folder=folder, sort=sort), examples)

    def _name_for(self, filing: Filing, latest: Example) -> str:
        """That of the rule to write or improve. Empty if there is one, or it was not wanted."""
        rules = [(skill, each.filing) for skill, each in self._manifest.own() if each.filing]
        here = [(skill, each) for skill, each in rules if each.folder == filing.folder]
        for skill, each in here:
            if re.fullmatch(each.fits, latest[0][0]) and self._gives(skill.name, latest):
                return ""
        for skill, each in here:
            if each.sort == filing.sort:
                return skill.name if skill.state.runs else ""
        if sum(skill.state.runs for skill, _ in rules) >= MOST_RULES:
            return ""
        return f"file {os.path.basename(filing.folder)} {filing.sort.partition('>')[0]}"

    def _gives(self, name: str, example: Example) -> bool:
        try:
            return self._library.call(name, example[0]) == example[1]
        except SkillError:
            return False

    def _add_opportunity(self, name: str, filing: Filing, examples: Sequence[Example]) -> None:
        (old,), new = examples[-1]
        folder = os.path.basename(filing.folder)
        blank = Draft(
            name=name,
            source="",
            author=Author.ORRIN,
            origin=origins.of_file(filing.folder),
            examples=tuple(examples),
            description=f"Files what is in {folder} as you did: {old} became {new}.",
            filing=filing,
        )
        text = f"You moved {len(examples)} files in {folder} alike, such as {old} to {new}"
        self._opportunities.add(repr((filing.folder, filing.sort)), text, blank)


def _habit_of(move: Example, moves: Sequence[Example]) -> tuple[str, list[Example]] | None:
    """The narrowest sort that it shares with enough other moves, and the latest of those."""
    for level, sort in enumerate(_sorts(move)):
        alike = dict(each for each in moves[-200:] if list(_sorts(each))[level] == sort)
        if len(alike) >= ENOUGH:
            return sort, list(alike.items())[-MOST_EXAMPLES:]
    return None


def _sorts(move: Example) -> Iterator[str]:
    (name,), target = move
    folders = [each for each in target.split(os.sep)[:-1] if each != os.pardir]
    into = re.sub(r"\d+", "0", folders[0]) if folders else ""
    into = "*" if into and into.casefold() in name.casefold() else into
    opening, extension = opening_of(name), extension_of(name)
    yield f"{opening} {extension}>{into}"
    yield f"{opening} {extension}"
    yield f"{extension}>{into}"
