"""What a watched path holds right now. This only looks; it stores nothing."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from orrin.base.ids import LARGEST_ID
from orrin.base.text.display import printable
from orrin.senses.files import ignores as git
from orrin.senses.files import rules
from orrin.senses.files.ignores import Ignores, is_ignored
from orrin.senses.files.roles import role_by_content


class Signature(NamedTuple):
    size: int
    modified: int
    inode: int
    device: int

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        ids = status.st_ino & LARGEST_ID, status.st_dev & LARGEST_ID
        return cls(status.st_size, status.st_mtime_ns, *ids)


@dataclass(slots=True)
class Survey:
    files: dict[str, Signature] = field(default_factory=dict)
    folders: dict[str, Ignores] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    linked_logs: list[str] = field(default_factory=list)


def survey(
    root: str,
    excluded: Collection[str],
    inherited: Ignores | None = None,
    pause: Callable[[], None] = lambda: None,
) -> Survey:
    """Links inside a folder are never followed. A root is watched even where git ignores it.

    With `inherited`, the rules of its parent, it is instead a folder within a watched one.
    `pause` is called between one folder and the next.
    """
    found = Survey()
    if inherited is not None:
        if (
            not os.path.islink(root)
            and root not in excluded
            and _is_watched_folder(root, inherited)
        ):
            _walk(root, inherited, excluded, found, pause, is_root=False)
        return found
    try:
        status = os.stat(root)
    except OSError as error:
        found.unreadable[root] = error.strerror or str(error)
        return found
    if stat.S_ISREG(status.st_mode):
        found.files[root] = Signature.of(status)
        return found
    _walk(root, git.inherited_by(root), excluded, found, pause, is_root=True)
    found.unreadable |= _unread(found.linked_logs, {root, *excluded})
    return found


def _unread(links: Iterable[str], covered: Collection[str]) -> dict[str, str]:
    """One trouble for each folder, such as /var/log/containers, that links to unwatched logs."""
    targets = defaultdict(list)
    for link in links:
        target = Path(os.path.realpath(link))
        is_covered = any(str(each) in covered for each in (target, *target.parents))
        if not is_covered and os.path.isfile(target) and not rules.holds_secrets(str(target)):
            targets[os.path.dirname(link)].append(target)
    return {
        os.path.join(folder, "*.log"): "links within a folder are not followed; "
        f"watch where they lead, in {printable(os.path.commonpath([p.parent for p in paths]))}"
        for folder, paths in targets.items()
    }


def signature_if_watched(path: str, ignores: Ignores) -> Signature | None:
    """Raises OSError if the file is there but cannot be examined."""
    if rules.is_skipped_file(path) or (is_ignored(path, ignores) and not _is_log(path)):
        return None
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return None
    return Signature.of(status) if stat.S_ISREG(status.st_mode) else None


def _is_log(path: str) -> bool:
    """Nearly every repository ignores its logs, which says nothing against reading them."""
    return rules.role_of(path) is role_by_content(path, is_named=False) is rules.Role.LOG


def is_unmounted(path: str, device: int) -> bool:
    """Whether a file is missing because its disk is: all that is left is an empty mount point."""
    with suppress(OSError):
        folder = next(parent for parent in Path(path).parents if parent.exists())
        return Signature.of(folder.stat()).device != device and not any(folder.iterdir())
    return False


def _walk(
    top: str,
    ignores: Ignores,
    excluded: Collection[str],
    found: Survey,
    pause: Callable[[], None],
    *,
    is_root: bool,
) -> None:
    pending = [(top, ignores)]
    while pending:
        if found.folders:
            pause()
        folder, ignores = pending.pop()
        try:
            pending += _list(folder, ignores, excluded, found, is_root=is_root and folder == top)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            found.unreadable[folder] = error.strerror or str(error)


def _is_watched_folder(path: str, ignores: Ignores) -> bool:
    return not (
        rules.is_skipped_folder(os.path.basename(path)) or is_ignored(path, ignores, is_folder=True)
    )


def _list(
    folder: str, ignores: Ignores, excluded: Collection[str], found: Survey, *, is_root: bool
) -> Iterable[tuple[str, Ignores]]:
    with os.scandir(folder) as scan:
        entries = [entry for entry in scan if entry.path not in excluded]
    names = {entry.name for entry in entries}
    if not is_root and rules.is_environment(names):
        return []
    if names & {".gitignore", ".git"}:
        ignores += git.read(folder)
    found.folders[folder] = ignores
    subfolders = []
    for entry in entries:
        if printable(entry.name) != entry.name:
            found.unreadable[printable(entry.path)] = "its name is not plain text"
        elif entry.is_dir(follow_symlinks=False):
            if _is_watched_folder(entry.path, ignores):
                subfolders.append((entry.path, ignores))
        elif signature := signature_if_watched(entry.path, ignores):
            found.files[entry.path] = signature
        elif entry.is_symlink() and entry.name.endswith(".log"):
            found.linked_logs.append(entry.path)
    return subfolders
