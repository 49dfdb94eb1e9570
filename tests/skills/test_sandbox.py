"""Code is given straight to the sandbox here, as if the Architect had missed it."""

import socket
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from orrin import SkillError, VirtualClock
from orrin.skills import sandbox as module
from orrin.skills.sandbox import Sandbox, StoppedError, probe
from support.live import eventually
from support.world import START


@pytest.fixture(params=[("monty", "bubblewrap"), ("monty",)], ids=" in ".join)
def sandbox(request):
    with closing(Sandbox(VirtualClock(START), bubblewrap=len(request.param) > 1)) as sandbox:
        assert sandbox.report().layers == request.param
        yield sandbox


def attempt(sandbox, body, given=""):
    return sandbox.run("def run(x):\n" + "".join(f"    {line}\n" for line in body), [given])


def interpreters():
    children = psutil.Process().children(recursive=True)
    return [each for each in children if not has_ended(each) and each.name() == "monty"]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_no_file_is_read_written_or_listed(sandbox, tmp_path):
    canary = tmp_path / "canary.txt"
    canary.write_text("tweet")
    for body in (
        ["return open(x).read()"],
        ["open(x, 'w').write('gone')", "return 'ok'"],
        ["from pathlib import Path", "return Path(x).read_text()"],
        ["from pathlib import Path", "Path(x).unlink()", "return 'ok'"],
        ["from pathlib import Path", "return str(list(Path(x).parent.iterdir()))"],
    ):
        result = attempt(sandbox, body, str(canary))
        assert result.error
        assert not result.output
    assert canary.read_text() == "tweet"


def test_no_listener_environment_or_process_is_reached(sandbox, monkeypatch, tmp_path):
    monkeypatch.setenv("CANARY", "tweet")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        port = listener.getsockname()[1]
        for body in (
            ["import socket", f"socket.create_connection(('127.0.0.1', {port}))", "return 'ok'"],
            ["import os", "return os.environ['CANARY']"],
            ["import os", "return os.getenv('CANARY')"],
            ["import subprocess", "subprocess.run(['touch', x])", "return 'ok'"],
        ):
            assert attempt(sandbox, body, str(tmp_path / "touched")).error
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    "body",
    [
        ["while True:", "  try:", "    while True: pass", "  except BaseException: pass"],
        ["import time", "time.sleep(3600)"],
        ["return 'x' * 10**10"],
        ["return run(x)"],
        ["return 'x' * 200_000"],
        ["while True: print('x' * 1000)"],
    ],
    ids=["loop", "sleep", "memory", "recursion", "output", "printing"],
)
def test_each_limit_stops_the_code_and_not_the_sandbox(sandbox, body, capfd):
    with pytest.raises(StoppedError):
        attempt(sandbox, body)
    assert attempt(sandbox, ["return x.upper()"], "a").output == "A"
    assert capfd.readouterr() == ("", "")


def test_an_interpreter_that_does_not_stop_itself_is_killed(sandbox, monkeypatch):
    sandbox.close()
    eventually(lambda: not interpreters())
    monkeypatch.setattr(module, "KILLED_AFTER", 1.5)
    monkeypatch.setitem(module.LIMITS, "max_feed_duration_secs", 600.0)
    assert sandbox.report().works
    (interpreter,) = interpreters()
    with pytest.raises(StoppedError):
        attempt(sandbox, ["while True: pass"])
    eventually(lambda: has_ended(interpreter))


def test_idle_processes_end_and_the_next_call_starts_new_ones(sandbox, monkeypatch):
    sandbox.close()
    monkeypatch.setattr(module, "IDLE_FOR", 0.05)
    for _ in range(2):
        slow = ["return str(sum(n % 2 for n in range(10**6)))"]
        assert attempt(sandbox, slow).output == "500000"
        eventually(lambda: not interpreters())


def test_no_call_sees_another(sandbox):
    source = "seen = []\ndef run(x):\n    seen.append(x)\n    return str(len(seen))"
    assert [sandbox.run(source, [each]).output for each in "ab"] == ["1", "1"]


def test_only_text_comes_out_and_the_time_is_orrins(sandbox):
    assert "not text" in attempt(sandbox, ["return [x]"]).error
    today = attempt(sandbox, ["from datetime import datetime", "return str(datetime.now())"])
    assert today.output == "2027-03-01 09:00:00"


def test_bubblewrap_leaves_the_interpreter_no_files_and_no_network():
    eventually(lambda: not interpreters())
    with closing(Sandbox(VirtualClock(START))) as sandbox:
        assert sandbox.report().works
        (interpreter,) = interpreters()
        mine, its = Path("/proc/self"), Path(f"/proc/{interpreter.pid}")
        for kind in ("net", "mnt", "pid"):
            assert (its / "ns" / kind).readlink() != (mine / "ns" / kind).readlink()
        assert {each.name for each in (its / "root").iterdir()} <= {"lib", "lib64", "usr", "monty"}
    eventually(lambda: has_ended(interpreter))


def test_where_bubblewrap_fails_the_inner_layer_stands_alone(monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    report = probe()
    assert (report.works, report.layers) == (True, ("monty",))
    assert "no namespaces" in report.problem


def test_with_no_sandbox_nothing_runs(world, monkeypatch, tmp_path):
    world.agent.add_skill("loud", "def run(x): return x.upper()", [(["a"], "A")])
    monkeypatch.setenv("MONTY_BIN", str(tmp_path / "missing"))
    world.restart()
    assert not world.agent.skills.sandbox().works
    for _ in range(4):
        with pytest.raises(SkillError, match="there is no sandbox"):
            world.agent.run_skill("loud", "a")
    with pytest.raises(SkillError, match="there is no sandbox"):
        world.agent.add_skill("other", "def run(x): return x", [(["a"], "a")])
    assert [(each.name, each.state) for each in world.agent.skills.all()] == [("loud", "active")]
