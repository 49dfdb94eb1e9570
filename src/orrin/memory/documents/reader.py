"""Has files parsed by a child process, so that none can hang the daemon or swell it."""

import subprocess
import sys
import threading
from multiprocessing import Pipe

from orrin.memory.documents.passages import Reading
from orrin.text.display import duration
from orrin.values import codec

MOST_MEMORY = 1 << 30


class Reader:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._child: _Child | None = None

    def read(self, path: str) -> Reading:
        """The last child may have just exited, so a file is blamed only for ending a new one."""
        if self._child and (reading := self._child.read(path)):
            return reading
        self.close()
        self._child = _Child(self._seconds)
        return self._child.read(path) or Reading(skipped="its parser crashed")

    def close(self) -> None:
        if self._child:
            self._child.end()
        self._child = None


class _Child:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._connection, theirs = Pipe()
        with theirs:
            arguments = map(str, (theirs.fileno(), seconds, MOST_MEMORY))
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "orrin.memory.documents.child", *arguments],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # or Ctrl-C would be put down to the file in hand
            )
        threading.Thread(target=self._process.wait, name="reaper", daemon=True).start()

    def read(self, path: str) -> Reading | None:
        """None if the process is gone."""
        try:
            self._connection.send_bytes(path.encode())
            if self._connection.poll(self._seconds):
                return codec.load(Reading, self._connection.recv_bytes())
        except (OSError, EOFError):
            return None
        self.end()
        return Reading(skipped=f"reading it takes over {duration(self._seconds)}")

    def end(self) -> None:
        self._process.kill()
        self._connection.close()
