"""The sandbox's outer layer: bubblewrap, in case the interpreter itself is broken out of."""

import os
import shlex
import shutil
import subprocess

_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")
_STARTS_WITHIN = 20.0


class Bubblewrap:
    """A launcher, held in memory, that starts the interpreter alone in empty namespaces.

    Raises `OSError` where that does not work.
    """

    def __init__(self, interpreter: str) -> None:
        if not (bwrap := shutil.which("bwrap")) or not hasattr(os, "memfd_create"):
            raise OSError("it is not installed")
        self._script = open(os.memfd_create("orrin-sandbox"), "wb", buffering=0)  # noqa: SIM115
        self._script.write(os.fsencode(_script(bwrap, interpreter)))
        self.launcher = f"/proc/{os.getpid()}/fd/{self._script.fileno()}"
        try:
            self._try_out()
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self._script.close()

    def _try_out(self) -> None:
        command = [self.launcher, "--version"]
        try:
            trial = subprocess.run(command, env={}, capture_output=True, timeout=_STARTS_WITHIN)
        except subprocess.TimeoutExpired:
            raise OSError("it did not start") from None
        if trial.returncode:
            raise OSError(trial.stderr.decode(errors="replace").strip() or "it did not start")


def _script(bwrap: str, interpreter: str) -> str:
    command = [bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    for folder in _LIBRARIES:
        command += ["--ro-bind-try", folder, folder]
    command += ["--ro-bind", interpreter, "/monty", "--remount-ro", "/", "--chdir", "/", "/monty"]
    # The shell stays as the parent. Linux takes a thread for one, and Orrin's threads may end.
    return f'#!/bin/sh\nulimit -c 0\n{shlex.join(command)} "$@"\nexit $?\n'
