"""A declaration into an action: its program found, and its target made sure of."""

import os
import re
import shutil
from collections.abc import Sequence

from orrin.actions.repository import Action
from orrin.actions.types import Declaration
from orrin.base.clock import HOUR, MINUTE
from orrin.base.errors import InputError
from orrin.base.text.display import printable, shorten
from orrin.base.text.durations import read_duration
from orrin.base.text.secrets import mask_secrets
from orrin.checks.types import CheckOrder
from orrin.checks.wiring import ChecksFeature
from orrin.senses.logs.rotations import family_of
from orrin.values import origins

MOST_ACTIONS = 50
LONGEST_COMMAND = 8000

_NAME = re.compile(r"(?i)[a-z][\w.-]{0,39}")


def action_of(declared: Declaration, origin: str) -> Action:
    if not _NAME.fullmatch(declared.name):
        raise InputError("an action's name is a letter, then up to 39 letters, digits or hyphens")
    line, folder = " ".join(declared.command), declared.folder or os.path.expanduser("~")
    if not line or len(line) > LONGEST_COMMAND or printable(line + folder) != line + folder:
        raise InputError(f"give a command of plain text, {LONGEST_COMMAND:,} characters at most")
    if mask_secrets(line) != line:
        raise InputError("that holds a password or a token; put it in a script of your own")
    if not (os.path.isabs(folder) and os.path.isdir(folder)):
        raise InputError(f"{folder} is not the full path of a folder")
    first, *arguments = declared.command
    if not (program := shutil.which(os.path.join(folder, first) if os.sep in first else first)):
        hint = "; no shell is used, so leave the quotes off, or use sh -c" * (" " in first)
        raise InputError(f"there is no program “{shorten(first, 80)}” that can be run{hint}")
    seconds = read_duration(declared.within) if declared.within else MINUTE
    if not 1 <= seconds <= HOUR:
        raise InputError("a run may take from a second to an hour")
    if declared.is_auto and not origin:
        raise InputError("say with --for what it is to mend by itself")
    return Action(
        name=declared.name,
        command=(os.path.abspath(program), *arguments),
        folder=folder,
        origin=origin,
        is_auto=declared.is_auto,
        seconds=seconds,
    )


def origin_of(target: str, checks: ChecksFeature, logs: Sequence[str]) -> str:
    """An address that is not checked yet is checked from now on."""
    if not (target := target.strip()):
        return ""
    if check := checks.repository.find(target):
        return check.origin
    if re.match(r"(?i)https?://", target):
        return checks.add(CheckOrder(target=target)).origin
    if any(log.startswith(folder := os.path.join(target, "")) for log in logs):
        return origins.of_log(folder)
    found = sorted({family_of(log) for log in logs if target in (log, os.path.basename(log))})
    if len(found) != 1:
        reason = f"could be {' or '.join(found[:3])}" if found else "is no check or watched log"
        raise InputError(f"“{shorten(target, 80)}” {reason}")
    return origins.of_log(found[0])
