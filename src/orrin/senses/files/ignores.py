"""What git would ignore."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from orrin.base.processes import run

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_MEMBER = re.compile(r"\[:([^\]]*):\]|(\\.|[^\\])(?:-(\\.|[^\\\]]))?")
_PIECE = re.compile(
    rf"(?P<folders>(?<![^/])(?:\*{{2,}}/)+)|(?P<all>(?<![^/])\*{{2,}}$)|(?P<star>\*+)"
    rf"|\[(?P<not>[!^]?+)(?P<set>(?>{_MEMBER.pattern})(?>(?!\])(?:{_MEMBER.pattern}))*+)\]|\\?."
)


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
        if (is_folder or not rule.only_folders) and rule.pattern.fullmatch(relative):
            return rule.ignores
    return False


def inherited_by(root: str) -> Ignores:
    """The rules of the repository around `root`, unless they hide `root` itself."""
    above = (Path(root), *Path(root).parents)
    top = next((place for place, folder in enumerate(above) if (folder / ".git").exists()), None)
    if top is None:
        return ()
    ignores: Ignores = ()
    for folder in reversed(above[:top]):
        ignores += read(str(folder.parent))
        if is_ignored(str(folder), ignores, is_folder=True):
            return ()
    return ignores


def read(folder: str) -> Ignores:
    is_a_repository = os.path.exists(Path(folder, ".git"))
    return (_of_repository(folder) if is_a_repository else ()) + _in_file(folder, ".gitignore")


def _of_repository(top: str) -> Ignores:
    """The rules that are not committed. Only git knows which of its settings files count."""
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    if (personal := _ask_git(top, "config", "--path", "core.excludesFile")) is None:
        personal = f"{settings}/git/ignore"
    local = None
    if os.path.isfile(Path(top, ".git")):  # a worktree or a submodule
        local = _ask_git(top, "rev-parse", "--git-path", "info/exclude")
    return _in_file(top, personal) + _in_file(top, local or ".git/info/exclude")


def _ask_git(folder: str, *question: str) -> str | None:
    with suppress(OSError):  # no git
        if (answer := run(["git", "-C", folder, *question], seconds=5)).status == 0:
            return os.fsdecode(answer.output).removesuffix("\n")
    return None


def _in_file(folder: str, name: str) -> Ignores:
    if not os.path.isfile(file := Path(folder, name)):
        return ()
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return tuple(rule for line in lines if (rule := _rule(folder, line)))


def _rule(folder: str, line: str) -> _Rule | None:
    line = re.sub(r"(?<!\\) +$", "", line)
    glob = line.removeprefix("!").removesuffix("/")
    if not glob.strip("/") or line.startswith("#"):
        return None
    glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
    with suppress(KeyError):  # git passes over a pattern with an unknown class
        pattern = re.compile(_PIECE.sub(_translated, glob))
        return _Rule(folder, pattern, not line.startswith("!"), line.endswith("/"))
    return None


def _translated(piece: re.Match[str]) -> str:
    if piece["set"]:
        members = "".join(map(_member, _MEMBER.finditer(piece["set"])))
        return f"(?!/)[{'^' if piece['not'] else ''}{members}]"
    wild = {"folders": "(?:[^/]+/)*", "all": ".+", "star": "[^/]*"}
    # A bracket or an escape that is left open matches nothing.
    alone = {"?": "[^/]", "[": "(?!)", "\\": "(?!)"}
    return wild.get(piece.lastgroup or "") or alone.get(piece[0]) or re.escape(piece[0][-1])


def _member(member: re.Match[str]) -> str:
    if member[1] is not None:
        return _CLASSES[member[1]]
    first, last = member[2][-1], (member[3] or member[2])[-1]
    return f"{re.escape(first)}-{re.escape(max(first, last))}"
