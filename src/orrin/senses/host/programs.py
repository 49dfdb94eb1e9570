"""The programs that are running, by the names that people know them by."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import psutil

from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets
from orrin.values.host import Listener

_INTERPRETER = re.compile(r"(?i)(?:python|node|ruby|perl|php|java|bash|sh|dash|bun|deno)[\d.]*")
_TAKES_A_VALUE = ("-cp", "-classpath", "-W", "-X")
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def names_of(process: psutil.Process) -> list[str]:
    """Its own, then for an interpreter that of its script. Raises `psutil.Error`."""
    names = [process.name()]
    if _INTERPRETER.fullmatch(names[0]) and "-c" not in (words := process.cmdline())[:3]:
        pairs = pairwise(words)
        scripts = (w for before, w in pairs if w[:1] != "-" and before not in _TAKES_A_VALUE)
        names += [os.path.basename(script) for script in [*scripts][:1]]
    return names


def is_called(process: psutil.Process, name: str) -> bool:
    """The names ssh and redis also find sshd and redis-server, but sh finds neither."""
    with suppress(psutil.Error):
        known = "\n".join(names_of(process))
        found = re.search(rf"(?im)^{re.escape(name)}(?:d|-server|[\d.]*|[.:].*)$", known)
        return bool(found) and process.status() != psutil.STATUS_ZOMBIE
    return False


def find(name: str) -> Iterator[psutil.Process]:
    return (process for process in psutil.process_iter() if is_called(process, name))


def is_suspended(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() == psutil.STATUS_STOPPED
    return False


def is_running(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def listeners() -> list[Listener]:
    found: dict[int, Listener] = {}
    with suppress(psutil.AccessDenied):  # macOS shows them only to root
        for each in sorted(psutil.net_connections("tcp"), key=lambda each: each.family):
            if each.status == psutil.CONN_LISTEN and each.laddr and each.laddr.port not in found:
                address = _EVERYWHERE.get(each.laddr.ip, each.laddr.ip)
                found[each.laddr.port] = listener(each.laddr.port, address, each.pid)
    return sorted(found.values(), key=lambda each: each.port)


def listener(port: int, address: str, pid: int | None) -> Listener:
    """Workers share their master's socket, and come and go. It is the master that is named."""
    with suppress(psutil.Error):
        if pid:
            process = psutil.Process(pid)
            name = names_of(process)[-1]
            if (parent := process.parent()) and names_of(parent)[-1] == name:
                process = parent
            family = (process, *process.children()[:20])
            program, is_held = printable(mask_secrets(name)), any(map(is_suspended, family))
            return Listener(port, process.pid, program, is_held, address)
    return Listener(port, address=address)
