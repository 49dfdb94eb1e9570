"""The synthesiser's own process. It writes source, and is given nothing to run it with."""

import json
import sys

from orrin.base.errors import SkillError
from orrin.base.processes import Parent
from orrin.skills.synthesis import synthesise


def serve(parent: Parent) -> None:
    sys.excepthook = lambda _kind, error, _trace: parent.send({"error": _reason(error)})
    job = json.loads(parent.receive())
    parent.watch()
    parent.send(synthesise(job["examples"], others=job["others"], seconds=job["seconds"]))


def _reason(error: BaseException) -> str:
    if isinstance(error, SkillError):
        return str(error)
    return f"the synthesiser failed: {type(error).__name__}: {error}".splitlines()[0]


if __name__ == "__main__":
    serve(Parent())
