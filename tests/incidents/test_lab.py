from pathlib import Path

from benchmarks import lab
from benchmarks.lab.recording import SUFFIX, Recording
from benchmarks.lab.replay import replay
from benchmarks.lab.scores import score

RECORDINGS = Path(lab.__file__).with_name("recordings")


def test_each_fault_recorded_in_real_servers_is_told_once_with_its_cause_and_recovery():
    recording = Recording.load(RECORDINGS / f"development-2{SUFFIX}")
    outcomes, needless = score(recording.faults, notices := replay(recording))
    assert [(o.verdict, o.cause, o.recovered) for o in outcomes] == [("once", "right", True)] * 5
    assert needless == []
    assert not any("nginx.conf" in each.text or "was created" in each.text for each in notices)
