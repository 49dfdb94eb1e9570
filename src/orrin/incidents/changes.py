"""Changes to files that something besides time links to an incident."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from orrin.base.clock import DAY, HOUR
from orrin.base.processes import run
from orrin.base.text.display import duration, printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.base.text.vocabulary import Role, role_of
from orrin.incidents.model import Episode
from orrin.incidents.probes import Found
from orrin.senses.files.rules import holds_secrets
from orrin.senses.files.versions import Versions
from orrin.values import origins

EDITS_WITHIN, COMMITS_WITHIN = HOUR, DAY

_TOKEN = re.compile(r"[A-Za-z_][\w-]{2,}|(?<![\w.])\d{4,5}(?![\w.])")
_MOST_REPOSITORIES = 5
_LAST_COMMIT = (
    # A repository's own settings could otherwise have git run a program, or fetch.
    *("-c", "protocol.allow=never", "-c", "core.fsmonitor=false", "log", "-1", "--no-color"),
    *("--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-prefix", "--patch"),
    *("--unified=0", "--format=%ct %h %s"),
)


def linking_line(path: str, diff: Iterable[str], episode: Episode) -> str:
    """The changed line that the errors point to, if they do.

    They may quote it in a stack trace, hold a name or number that it brought in or took out, or
    name its file. A trace passes through many files, so it is not enough to be one of those.
    """
    changed = [line for line in diff if line.startswith(("+", "-")) and line[1:].strip()]
    said = " ".join(each.text for each in episode.errors)
    frames = {line.strip() for each in episode.errors for line in each.sample.details}
    added, removed = (_tokens(line for line in changed if line[0] == sign) for sign in "+-")
    telling = (added ^ removed) & _tokens([said])
    for line in sorted(changed):
        code = line[1:].strip()
        if (line[0] == "+" and len(code) > 8 and code in frames) or telling & _tokens([line]):
            return line
    is_named = re.search(rf"(?<![\w.-]){re.escape(os.path.basename(path))}\b", said)
    return min(changed) if changed and is_named and "." in os.path.basename(path) else ""


def _tokens(lines: Iterable[str]) -> set[str]:
    """Names, codes and ports. An ordinary word could be in any error."""
    found = (token for line in lines for token in _TOKEN.findall(line))
    return {each for each in found if not each.isalpha() or each.isupper() or _is_a_name(each)}


def _is_a_name(word: str) -> bool:
    return len(word) > 5 and role_of(word) is Role.NAME


def _shown(line: str) -> str:
    return f"{'adding' if line[0] == '+' else 'removing'} “{shorten(line[1:], 160)}”"


def _before(episode: Episode, time: float) -> str:
    return f"{duration(ahead)} before" if (ahead := episode.opened - time) >= 1 else "just before"


@dataclass(frozen=True)
class FileChange:
    versions: Versions

    def __call__(self, episode: Episode) -> Iterator[Found]:
        for diff in self.versions.diffs(episode.opened - EDITS_WITHIN)[:50]:
            is_earlier = diff.time <= episode.opened + 2  # files and logs are read apart
            if is_earlier and (line := linking_line(diff.path, diff.lines, episode)):
                name, when = os.path.basename(diff.path), _before(episode, diff.time)
                text = f"{name} was changed {when}, {_shown(line)}"
                yield Found(text, origins.of_file(diff.path), 0.95)


@dataclass(frozen=True)
class LastCommit:
    roots: Callable[[], Sequence[str]]

    def __call__(self, episode: Episode) -> Iterator[Found]:
        within = (root for root in self.roots() if episode.errors and os.path.isdir(root))
        tops = dict.fromkeys(root for root in within if Path(root, ".git").exists())
        for top in [*tops][:_MOST_REPOSITORIES]:
            with suppress(OSError, ValueError):  # no git, or no commit
                yield from self._linked(top, episode)

    def _linked(self, top: str, episode: Episode) -> Iterator[Found]:
        shown = run(["git", "-C", top, *_LAST_COMMIT], seconds=2, most_bytes=256 << 10)
        head, *patches = re.split(r"(?m)^diff --git .*\n", os.fsdecode(shown.output))
        time, short, subject = printable(mask_secrets(head.strip())).split(" ", 2)
        if not 0 <= episode.opened - int(time) <= COMMITS_WITHIN:
            return
        for patch in patches:
            header, _, body = patch.partition("\n@@")
            path = os.path.join(top, header.rpartition("\n+++ ")[2].strip())
            lines = printable(mask_secrets(body)).split("\n") if not holds_secrets(path) else []
            if line := linking_line(path, lines, episode):
                commit = f"Commit {short} in {os.path.basename(top)}, “{shorten(subject, 80)}”"
                what = f"{_shown(line)} in {printable(os.path.basename(path))}"
                text = f"{commit}, came {_before(episode, int(time))}, {what}"
                yield Found(text, origins.of_file(printable(path)), 0.94)
