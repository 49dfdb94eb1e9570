import json
import subprocess
import sys
from multiprocessing import Pipe

import pytest

from benchmarks.endurance import kills


@pytest.mark.parametrize("work", kills.WORKS)
def test_a_kill_loses_and_doubles_nothing(work, tmp_path, monkeypatch):
    monkeypatch.setattr(kills, "ORPHANED_AFTER", 30)
    tally = kills.run(work, 1, tmp_path)
    assert tally["acknowledged"]
    assert not tally.keys() & kills.HARMS


def test_a_search_for_a_skill_ends_when_orrin_is_gone():
    endless = "import time; from orrin.skills import child as c; "
    endless += "c.synthesise = lambda *_, **__: time.sleep(600); c.serve(c.Parent())"
    ours, theirs = Pipe()
    with ours:
        ours.send_bytes(json.dumps({"examples": [], "others": [], "seconds": 1}).encode())
    with theirs:
        command = [sys.executable, "-c", endless, str(theirs.fileno())]
        child = subprocess.run(command, pass_fds=[theirs.fileno()], timeout=60, capture_output=True)
    assert (child.returncode, child.stderr) == (1, b"")
