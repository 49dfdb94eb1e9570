"""One try of what is on this machine: a process, a systemd unit, or the newest file in a place."""

import os

import psutil

from orrin.base.clock import MINUTE
from orrin.base.errors import InputError
from orrin.base.processes import run
from orrin.base.text.display import duration, shorten
from orrin.checks.model import Check, Result, Status
from orrin.senses.files.freshness import files_at, flaw_of, without_strays
from orrin.senses.host import programs

WRITTEN_WITHIN = MINUTE
"""A flawed file that is newer than this may only be unfinished."""

_PROPERTIES = "--property=LoadState,ActiveState,SubState,Result,Type"


class Processes:
    """It remembers whom it found, since a search reads every process."""

    def __init__(self) -> None:
        self._found: dict[str, psutil.Process] = {}

    def try_(self, check: Check) -> Result:
        name, known = check.target, self._found.pop(check.target, None)
        is_there = known and known.is_running() and programs.is_called(known, name)
        if not (process := known if is_there else next(programs.find(name), None)):
            return Result("no process has that name", fault="gone")
        self._found[name] = process
        if programs.is_suspended(process):
            return Result(f"pid {process.pid} is suspended", fault="suspended")
        return Result(f"pid {process.pid}")


def try_unit(check: Check) -> Result:
    """The user's own unit of that name, or else the system's."""
    complaint = "systemd has no such unit"
    for scope in ("--user", "--system"):
        try:
            shown = run(
                ["systemctl", scope, "show", _PROPERTIES, "--", check.target],
                seconds=check.within / 2,
            )
        except OSError as error:
            return Result(f"systemctl cannot be run: {error.strerror}", fault="systemctl")
        said = os.fsdecode(shown.output)
        unit = dict(line.partition("=")[::2] for line in said.splitlines())
        if shown.status == 0 and unit.get("LoadState", "not-found") != "not-found":
            return _of_unit(unit)
        if shown.status != 0 and scope == "--system":
            complaint = f"systemd does not answer: {shorten(said, 120)}"
    return Result(complaint, fault="unknown")


def _of_unit(unit: dict[str, str]) -> Result:
    """One that runs once and ends is sound as long as its last run was."""
    state, step, result = (unit.get(key, "") for key in ("ActiveState", "SubState", "Result"))
    is_done = unit.get("Type") == "oneshot" and result == "success"
    detail = state + f" ({step})" * (step != state)
    detail += f", with the result “{result}”" * (result not in ("", "success"))
    if state in ("active", "reloading") or is_done:
        return Result(detail)
    if state in ("activating", "deactivating") and not step.startswith("auto-restart"):
        return Result(detail, is_pending=True)
    return Result(f"its state is {detail}", fault=state)


def try_files(check: Check, status: Status, now: float) -> Result:
    try:
        files = files_at(check.target)
        missing = "it holds no file"
    except FileNotFoundError:
        files, missing = [], "it does not exist"
    except (OSError, InputError) as error:
        return Result(f"it cannot be read: {getattr(error, 'strerror', error)}", fault="unreadable")
    if not (candidates := without_strays(files)):
        if not status.modified and now - check.created < check.within:
            return Result(f"{missing} yet", is_pending=True)
        return Result(missing, fault="missing")
    newest = candidates[-1]
    name, age = os.path.basename(newest.path), max(now - newest.modified, 0.0)
    if age > check.within:
        return Result(f"{name} was last written {duration(age)} ago", fault="stale")
    is_judged = newest.modified == status.modified
    flaw = "" if is_judged else flaw_of(newest, files, status.sizes if len(files) == 1 else ())
    if flaw and age < min(WRITTEN_WITHIN, check.within / 2):
        return Result(f"{name} {flaw}, and may still be being written", is_pending=True)
    if flaw:
        return Result(f"{name} {flaw}", fault="flawed")
    detail = f"{name} was written {duration(age)} ago, with {newest.size:,} bytes"
    return Result(detail, edition=(newest.modified, newest.size))
