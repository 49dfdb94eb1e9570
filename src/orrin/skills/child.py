"""The synthesiser's own process. It writes source, and is given nothing to run it with."""

import json
import os
import sys
import threading
import time

from orrin.base.errors import SkillError
from orrin.skills.synthesis import synthesise


def main() -> None:
    job = json.load(sys.stdin)
    threading.Thread(target=_end_with, args=(job["parent"],), daemon=True).start()
    try:
        found = synthesise(job["examples"], others=job["others"], seconds=job["seconds"])
    except SkillError as error:
        json.dump({"error": str(error)}, sys.stdout)
        return
    doubts = [(list(doubt.inputs), list(doubt.outputs)) for doubt in found.doubts]
    json.dump(
        {"source": found.source, "description": found.description, "doubts": doubts}, sys.stdout
    )


def _end_with(parent: int) -> None:
    """Or the search would keep a core busy after Orrin was killed."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)


if __name__ == "__main__":
    main()
