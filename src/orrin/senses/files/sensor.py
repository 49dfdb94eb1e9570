"""Keeps the record of watched files true, and perceives the differences."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path

from orrin.base.clock import Clock
from orrin.base.store import Store
from orrin.base.text.display import printable
from orrin.base.worker import UNTIL_WOKEN, Worker
from orrin.core.faults import Faults
from orrin.senses.files import rules
from orrin.senses.files.changes import Change, Verb, compare, percepts_of
from orrin.senses.files.ignores import Ignores
from orrin.senses.files.survey import Signature, is_unmounted, signature_if_watched
from orrin.senses.files.watches import Watches
from orrin.senses.hints import Hints
from orrin.senses.unreadable import UnreadablePaths
from orrin.values.percepts import Post


class FolderSensor(Worker):
    """A hint names a root to survey in full, or one path to look at."""

    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        faults: Faults,
        watches: Watches,
        troubles: UnreadablePaths,
        hints: Hints,
        post: Post,
        subscribe: Callable[[Collection[str]], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._watches = watches
        self._troubles = troubles
        self._hints = hints
        self._post = post
        self._subscribe = subscribe
        self._folders: dict[str, dict[str, Ignores]] = {}

    def step(self) -> float:
        hints = self._hints.take()
        links = self._watches.follow_links()
        # Single files first: a log must not wait for the survey of a large folder.
        roots = sorted(self._watches.roots(), key=os.path.isdir)
        self._folders = {root: self._folders[root] for root in roots if root in self._folders}
        touched = self._by_root(hints, roots)
        for root in filter(self._watches.is_open, roots):
            with self._faults.boundary(f"watch {root}"):
                if root not in self._folders or _needs_survey(root, touched[root]):
                    self._survey(root)
                elif touched[root]:
                    self._look_at(root, touched[root])
        folders = {
            folder for root in roots for folder in self._folders.get(root) or [_anchor(root)]
        }
        self._subscribe(folders | set(map(_anchor, links)))
        return UNTIL_WOKEN

    def _by_root(self, hints: list[str], roots: list[str]) -> dict[str, list[str]]:
        owners = {folder: root for root, folders in self._folders.items() for folder in folders}
        touched = defaultdict(list)
        for path in hints:
            for root in roots:
                if path == root or root.startswith(os.path.join(path, "")):
                    touched[root].append(root)
            if path not in roots and (owner := owners.get(os.path.dirname(path))):
                touched[owner].append(path)
        return touched

    def _survey(self, root: str) -> None:
        found = self._watches.survey(root)
        before = self._watches.signatures(root)
        self._folders[root] = found.folders
        was_one_file = before.keys() <= {root}
        is_in_reach = not before or os.path.isdir(os.path.dirname(root))
        if was_one_file and is_in_reach and not os.path.lexists(root):
            found.unreadable.clear()  # awaited, deleted or being rotated, which is no trouble
        out_of_reach = tuple(os.path.join(path, "") for path in found.unreadable)
        for path in before.keys() - found.files.keys():
            if (path + os.sep).startswith(out_of_reach):
                del before[path]
            elif is_unmounted(path, before[path].device):
                found.unreadable[root] = "a disk is not mounted"
                del before[path]
        if self._watches.is_partial(root):
            before |= self._finish_taking_stock(root, before, found.files)
        self._apply(root, before, found.files)
        self._troubles.update(root, found.unreadable)

    def _finish_taking_stock(
        self, root: str, before: Mapping[str, Signature], after: Mapping[str, Signature]
    ) -> dict[str, Signature]:
        missed = {path: signature for path, signature in after.items() if path not in before}
        for batch in self._watches.batches(sorted(missed)):
            with self._store.transaction():
                if not self._watches.is_open(root):
                    return {}
                self._watches.record(root, [Change(Verb.FOUND, p, missed[p]) for p in batch])
        self._watches.mark_whole(root)
        return missed

    def _look_at(self, root: str, paths: list[str]) -> None:
        """Files and subfolders are compared together, so that a move between them is one."""
        folders = self._folders[root]
        before: dict[str, Signature] = {}
        after: dict[str, Signature] = {}
        try:
            for path in (path for path in paths if printable(path) == path):
                if (ignores := folders.get(os.path.dirname(path))) is None:
                    continue  # its folder has just been found gone
                if path in folders or os.path.isdir(path):
                    before |= self._watches.signatures_under(root, path)
                    after |= self._survey_within(folders, path, ignores)
                before |= self._watches.signatures(root, [path])
                if signature := signature_if_watched(path, ignores):
                    after[path] = signature
            is_plain = not any(
                is_unmounted(p, before[p].device) for p in before.keys() - after.keys()
            )
        except OSError:
            is_plain = False
        if is_plain:
            self._apply(root, before, after)
        else:
            self._survey(root)

    def _survey_within(
        self, folders: dict[str, Ignores], top: str, ignores: Ignores
    ) -> dict[str, Signature]:
        found = self._watches.survey(top, ignores)
        if found.unreadable:
            raise OSError(top)  # only a survey of the root keeps the list of troubles
        if top in folders:
            for folder in [f for f in folders if (f + os.sep).startswith(top + os.sep)]:
                del folders[folder]
        folders |= found.folders
        return found.files

    def _apply(
        self, root: str, before: Mapping[str, Signature], after: Mapping[str, Signature]
    ) -> None:
        changes = [_as_dropped_if_there(change) for change in compare(before, after)]
        news: list[Change] = []
        for batch in self._watches.batches(changes):
            with self._store.transaction():
                if not self._watches.is_open(root):
                    return
                roles = self._watches.record(root, batch)
                news += (c for c, role in zip(batch, roles, strict=True) if _is_news(c, role))
                if batch[-1] is changes[-1]:
                    for percept in percepts_of(news, root, self._clock.time()):
                        self._post(percept)


def _needs_survey(root: str, paths: list[str]) -> bool:
    """Whether the root itself, or the rules for what is in it, may have changed."""
    names = {os.path.basename(path) for path in paths}
    return root in paths or ".gitignore" in names or rules.is_environment(names)


def _as_dropped_if_there(change: Change) -> Change:
    """A file that .gitignore has come to cover was not deleted."""
    is_there = change.verb is Verb.DELETED and os.path.isfile(change.path)
    is_log = rules.role_of(change.path) is rules.Role.LOG  # it may have just been rotated
    return replace(change, verb=Verb.DROPPED) if is_there and not is_log else change


def _is_news(change: Change, role: rules.Role) -> bool:
    """Logs and large tables grow all the time. What they say is their own sensor's business."""
    if role is rules.Role.TABLE and change.verb is Verb.CHANGED:
        return change.signature.size < rules.LARGE_TABLE
    return change.verb is Verb.CREATED or (
        role is not rules.Role.LOG and change.verb is not Verb.DROPPED
    )


def _anchor(root: str) -> str:
    """The folder whose events tell of a root that is a single file, or is missing."""
    return str(next((p for p in Path(root).parents if os.path.isdir(p)), root))
