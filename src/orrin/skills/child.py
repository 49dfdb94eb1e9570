"""The synthesiser's own process. It writes source, and is given nothing to run it with."""

import json
import sys

from orrin.errors import SkillError
from orrin.skills.synthesis import synthesise


def main() -> None:
    job = json.load(sys.stdin)
    try:
        found = synthesise(job["examples"], others=job["others"], seconds=job["seconds"])
    except SkillError as error:
        json.dump({"error": str(error)}, sys.stdout)
        return
    doubts = [(list(doubt.inputs), list(doubt.outputs)) for doubt in found.doubts]
    json.dump(
        {"source": found.source, "description": found.description, "doubts": doubts}, sys.stdout
    )


if __name__ == "__main__":
    main()
