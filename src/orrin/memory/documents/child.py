"""The process that parses documents. It is told paths, and exits when none has come for a while.

An error in a parser ends it too, and the last thing it sends is the reason.
"""

import os
import resource
import signal
import sys
from contextlib import suppress

from orrin.base.errors import InputError
from orrin.base.processes import Parent
from orrin.base.text.display import printable, shorten
from orrin.memory.documents.formats import read
from orrin.memory.documents.passages import Reading

IDLE_SECONDS = 5.0


def serve(parent: Parent, seconds: float, memory: int) -> None:
    sys.excepthook = lambda _kind, error, _trace: parent.send(Reading(skipped=_reason(error)))
    os.nice(5)
    with suppress(ValueError, OSError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    for path in parent.requests(IDLE_SECONDS):
        signal.alarm(round(2 * seconds) + 1)  # in case the daemon is no longer there to end it
        parent.send(_attempt(path))
        signal.alarm(0)


def _attempt(path: str) -> Reading:
    try:
        return read(path)
    except InputError as error:
        return Reading(skipped=str(error))
    except OSError as error:
        return Reading(skipped=error.strerror or str(error), try_again=bool(error.errno))


def _reason(error: BaseException) -> str:
    """It names the error but does not quote it, since that might quote the file."""
    if isinstance(error, MemoryError):
        return "reading it takes too much memory"
    return printable(shorten(f"it is damaged, or not what its name says ({type(error).__name__})"))


if __name__ == "__main__":
    serve(Parent(), float(sys.argv[1]), int(sys.argv[2]))
