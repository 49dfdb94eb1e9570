"""Child processes: a command that is run to its end, or one that exchanges messages with Orrin.

`Child` is Orrin's end of that exchange, and `Parent` the child's. A message is sent as JSON,
unless it is bytes already. Children import this, so it stays light.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

_ONCE_GUARDED = ("/bin/sh", "-c", 'read -r go && exec "$@" </dev/null', "orrin")
"""It waits for a line, so that a command never starts if Orrin is killed before its guard runs."""


class ChildGoneError(Exception):
    """The process has ended."""


@dataclass(frozen=True, slots=True)
class Finished:
    status: int | None
    """None if it was ended for taking too long."""
    output: bytes


def run(
    command: Sequence[str],
    *,
    seconds: float,
    most_bytes: int = 64 << 10,
    keep_end: bool = False,
    is_guarded: bool = False,
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """No shell reads its words, and it has no input. Raises OSError if it cannot be started.

    Its output goes to a nameless file, as a server that it leaves running would hold a pipe open.
    One that `is_guarded` is held to its time even if Orrin is killed.
    """
    from tempfile import TemporaryFile

    with TemporaryFile("a+b") as output:
        process = subprocess.Popen(
            [*_ONCE_GUARDED, *command] if is_guarded else command,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE if is_guarded else subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        status: int | None = None
        guard = _guard(process.pid, seconds) if is_guarded else None
        try:
            process.communicate(b"\n" if guard else None, seconds)
            status = process.returncode
        except subprocess.TimeoutExpired:
            _kill_group(process.pid)
            process.wait()
        if guard:
            _kill_group(guard.pid)
            guard.wait()
        start = max(os.fstat(output.fileno()).st_size - most_bytes, 0) * keep_end
        return Finished(status, os.pread(output.fileno(), most_bytes, start))


class Child:
    def __init__(
        self,
        module: str,
        *arguments: str,
        niceness: int = 0,
        environment: Mapping[str, str] | None = None,
        prints_to_stderr: bool = False,
    ) -> None:
        output = 2 if prints_to_stderr else subprocess.DEVNULL  # stdout may be an MCP client's
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(theirs.fileno()), *arguments],
                pass_fds=[theirs.fileno()],
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Either keeps Ctrl-C away. A session of its own would undo its niceness, but
                # without one the terminal may stop it for printing.
                process_group=None if prints_to_stderr else 0,
                start_new_session=prints_to_stderr,
            )
        self._cpu_seconds = 0.0
        if niceness > os.nice(0):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, niceness)
        threading.Thread(target=self._reap, name="reaper", daemon=True).start()

    def send(self, message: object) -> None:
        from pydantic_core import to_json

        try:
            self._connection.send_bytes(message if isinstance(message, bytes) else to_json(message))
        except OSError:
            raise ChildGoneError from None

    def receive(self, within: float | None, most_bytes: int | None = None) -> bytes | None:
        """None if nothing comes in time. A child that sends too much counts as gone."""
        connection = self._connection
        try:
            return connection.recv_bytes(most_bytes) if connection.poll(within) else None
        except (OSError, EOFError):
            raise ChildGoneError from None

    def usage(self) -> tuple[float, int]:
        """The CPU seconds that it has used, and the bytes of memory that it holds."""
        import psutil

        if self._process.returncode is None:
            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                times = process.cpu_times()
                self._cpu_seconds = times.user + times.system
                return self._cpu_seconds, process.memory_info().rss
        return self._cpu_seconds, 0

    def end(self) -> None:
        """With whatever it has started. A thread that is sending or receiving then raises."""
        self.usage()  # while it can still be read
        if self._process.returncode is None:  # or its id may be another's by now
            _kill_group(self._process.pid)

    def _reap(self) -> None:
        self._process.wait()
        _kill_group(self._process.pid)


class Parent:
    """Any thread may send. A process that finds Orrin gone ends, with whatever it has started."""

    def __init__(self) -> None:
        """It takes its own argument out of `sys.argv`, which leaves those given to `Child`."""
        self._connection = Connection(int(sys.argv.pop(1)))
        os.set_inheritable(self._connection.fileno(), False)
        self._sending = threading.Lock()

    def send(self, message: Any) -> None:
        if not isinstance(message, bytes):
            message = json.dumps(message, default=asdict).encode()
        try:
            with self._sending:
                self._connection.send_bytes(message)
        except OSError:
            _exit()

    def receive(self) -> bytes:
        try:
            return self._connection.recv_bytes()
        except (OSError, EOFError):
            _exit()

    def requests(self, idle_seconds: float) -> Iterator[Any]:
        """Decoded, until none has come for so long."""
        while self._connection.poll(idle_seconds):
            yield json.loads(self.receive())

    def watch(self) -> None:
        """For long work, once Orrin has sent everything. The process then lasts until Orrin ends
        it or is killed, even with its work done, so that what it used can be read."""
        threading.Thread(target=self.receive).start()


def _guard(leader: int, seconds: float) -> "subprocess.Popen[bytes]":
    script = 'n=$2; while kill -0 "$1"; do [ $((n -= 1)) -lt 0 ] && kill -9 "-$1"; sleep 1; done'
    command = ["/bin/sh", "-c", script, "guard", str(leader), str(int(seconds) + 2)]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )


def _kill_group(leader: int) -> None:
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)


def _exit() -> NoReturn:
    _kill_group(os.getpid())
    os._exit(1)
