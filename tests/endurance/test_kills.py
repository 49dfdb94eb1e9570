import json
import subprocess
import sys

import pytest

from benchmarks.endurance import kills


@pytest.mark.parametrize("work", kills.WORKS)
def test_a_kill_loses_and_doubles_nothing(work, tmp_path, monkeypatch):
    monkeypatch.setattr(kills, "ORPHANED_AFTER", 30)
    tally = kills.run(work, 1, tmp_path)
    assert tally["acknowledged"]
    assert not tally.keys() & kills.HARMS


def test_a_search_for_a_skill_ends_when_orrin_is_gone():
    job = {"examples": [[["a"], "A"]], "others": [], "seconds": 1, "parent": -1}
    endless = "import time; from orrin.skills import child as c; "
    endless += "c.synthesise = lambda *_, **__: time.sleep(600); c.main()"
    command = [sys.executable, "-c", endless]
    child = subprocess.run(
        command, input=json.dumps(job), text=True, timeout=60, capture_output=True
    )
    assert (child.returncode, child.stderr) == (1, "")
