import threading

import pytest

from orrin import Orrin, Settings
from orrin.core.loop.idle import Idler
from orrin.core.loop.recall import Recaller
from orrin.memory.library import Library
from support.fakes import Machine
from support.live import eventually


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def agent(tmp_path, release):
    with Orrin(tmp_path / "home", settings=Settings(stuck_after=3), probe=Machine()) as agent:
        yield agent
        release.set()


def once(monkeypatch, owner, name, action):
    real = getattr(owner, name)

    def replacement(*arguments):
        monkeypatch.setattr(owner, name, real)
        action()
        return real(*arguments)

    monkeypatch.setattr(owner, name, replacement)


@pytest.mark.parametrize(
    ("owner", "name", "worker"), [(Library, "begin_next", "memory"), (Idler, "idle", "loop")]
)
def test_a_stuck_worker_is_replaced_and_reported(
    agent, monkeypatch, release, tmp_path, owner, name, worker
):
    once(monkeypatch, owner, name, release.wait)
    agent.start(restart=pytest.fail)
    (tmp_path / "a.md").write_text("walrus")
    agent.watch(tmp_path / "a.md")
    (notice,) = eventually(agent.notices)
    assert notice.text == f"Orrin's {worker} worker was restarted: stuck for 3 seconds"
    assert eventually(lambda: agent.recall("walrus"))


def test_a_loop_stuck_in_the_store_is_unhealthy_and_restarts_the_process(
    agent, monkeypatch, release
):
    restarted = threading.Event()
    agent.start(restart=restarted.set)
    eventually(agent.is_cycling)
    once(monkeypatch, Recaller, "recall", release.wait)
    assert restarted.wait(30)
    assert not agent.is_cycling()
    release.set()
    agent.close()
    with Orrin(agent.home.path, probe=Machine()) as successor:
        successor.start(restart=pytest.fail)
        assert "loop worker was restarted" in eventually(successor.notices)[0].text


def test_a_cycle_that_raises_loses_no_message(agent, monkeypatch):
    once(monkeypatch, Recaller, "recall", lambda: 1 / 0)
    agent.start(restart=pytest.fail)
    agent.say("My locker is number 12")
    agent.settle()
    status = agent.status()
    assert (status.memories, [fault.where for fault in status.faults]) == (1, ["worker loop"])
