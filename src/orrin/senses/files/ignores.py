"""What git would ignore."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

_END = "/\x01"
"""Git matches a pattern with one entry, where pathspec takes all that is under it too. With this
after both, nothing else can match."""


class _Rule(NamedTuple):
    folder: str
    pattern: re.Pattern[str]
    ignores: bool
    only_folders: bool


Ignores = tuple[_Rule, ...]
"""The rules that govern a folder, the weakest first."""


def is_ignored(path: str, ignores: Ignores, *, is_folder: bool = False) -> bool:
    """For an entry whose own folder is not ignored."""
    for rule in reversed(ignores):
        relative = path.removeprefix(rule.folder).lstrip(os.sep)
        if (is_folder or not rule.only_folders) and rule.pattern.match(relative + _END):
            return rule.ignores
    return False


def inherited_by(root: str) -> Ignores:
    """The rules of the repository around `root`, unless they hide `root` itself."""
    above = (Path(root), *Path(root).parents)
    top = next((place for place, folder in enumerate(above) if (folder / ".git").exists()), None)
    if top is None:
        return ()
    ignores = read(str(above[top]), ".git/info/exclude")
    for folder in reversed(above[:top]):
        ignores += read(str(folder.parent))
        if is_ignored(str(folder), ignores, is_folder=True):
            return ()
    return ignores


def read(folder: str, name: str = ".gitignore") -> Ignores:
    if not os.path.isfile(file := Path(folder, name)):
        return ()
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return tuple(rule for line in lines if (rule := _rule(folder, line)))


def _rule(folder: str, line: str) -> _Rule | None:
    line = re.sub(r"(?<!\\) +$", "", line)
    glob = line.removeprefix("!").removesuffix("/")
    if not glob.strip("/") or line.startswith("#"):
        return None
    glob = f"/{glob.removeprefix('/')}" if "/" in glob else f"**/{glob}"
    glob += "/*" if glob.endswith("/**") else ""
    with suppress(ValueError, re.error):  # git passes over a malformed pattern
        if pattern := GitIgnoreSpecPattern(glob + _END).regex:
            return _Rule(folder, pattern, not line.startswith("!"), line.endswith("/"))
    return None
