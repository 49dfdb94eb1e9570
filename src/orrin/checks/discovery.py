"""What on this machine is worth watching. It reads the system's tables, and contacts nothing."""

import os
from collections.abc import Iterator
from contextlib import suppress

import psutil

from orrin.base.processes import run
from orrin.base.text.display import printable
from orrin.checks.types import Suggestion
from orrin.senses.files import rules
from orrin.senses.files.roles import role_by_content
from orrin.senses.host import programs
from orrin.values.host import Listener

_HANDED_OUT_FROM = 32768
"""Ports from here on are mostly given by the system, and differ at each start."""

_FAILED = ("list-units", "--state=failed", "--plain", "--no-legend", "--no-pager")


def suggestions(own_port: int) -> list[Suggestion]:
    found = [each for each in programs.listeners() if each.pid and each.port != own_port]
    steady = [each for each in found if each.port < _HANDED_OUT_FROM or _was_chosen(each)]
    logs = {log: each for each in reversed(steady) for log in _logs_of(each.pid)}
    return [
        *(_of_port(each) for each in steady),
        *(
            Suggestion("log", log, f"a log that {each.program} has open")
            for log, each in sorted(logs.items())
        ),
        *_failed_units(),
    ]


def _was_chosen(listener: Listener) -> bool:
    with suppress(psutil.Error):
        return str(listener.port) in " ".join(psutil.Process(listener.pid).cmdline())
    return False


def _of_port(listener: Listener) -> Suggestion:
    host = f"[{listener.address}]" if ":" in listener.address else listener.address
    what = f"{listener.program} (pid {listener.pid}) listens there"
    return Suggestion(
        "port", f"{host}:{listener.port}", what, f"{listener.program}:{listener.port}"
    )


def _logs_of(pid: int) -> Iterator[str]:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in (process, *process.children()[:20]):
            for file in each.open_files():
                is_written = getattr(file, "mode", "a") != "r" and printable(file.path) == file.path
                if is_written and _is_log(file.path, is_output=file.fd in (1, 2)):
                    yield file.path


def _is_log(path: str, *, is_output: bool) -> bool:
    """A database's own journal may be called a log, and is no text."""
    if (
        rules.is_skipped_file(path)
        or role_by_content(path, is_named=is_output) is not rules.Role.LOG
    ):
        return False
    with suppress(OSError), open(path, "rb") as file:
        return b"\0" not in file.read(4096)
    return False


def _failed_units() -> Iterator[Suggestion]:
    for scope in ("--user", "--system"):
        with suppress(OSError):
            listed = run(["systemctl", scope, *_FAILED], seconds=5)
            for line in os.fsdecode(listed.output).splitlines() if listed.status == 0 else ():
                for unit in printable(line).split()[:1]:
                    yield Suggestion("unit", unit, "this unit has failed")
