"""A limit on the size of the daemon's files makes its writes fail as they do on a full disk."""

import psutil
import pytest

from orrin import DiskFullError
from support.live import eventually


def test_a_daemon_refuses_reports_and_recovers(shell, inbox):
    daemon = shell.start()
    daemon.http.post("/api/channels", json={"url": inbox.url}).raise_for_status()
    daemon.say("My locker is number 12")
    process = psutil.Process(daemon.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (16_000, usual[1]))

    for _ in range(2):
        refused = daemon.http.post("/api/say", json={"text": "My bike is red"})
        assert (refused.status_code, "the disk is full" in refused.text) == (503, True)
    eventually(lambda: any("is full" in text for text in inbox.texts))
    assert "is full" in daemon.screen()
    assert "\x1b" not in daemon.screen()  # it is not a terminal
    assert daemon.get("status")["memories"] >= 1

    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    daemon.say("My boat is blue")
    eventually(lambda: any("was full" in text for text in inbox.texts))
    assert sum("is full" in text for text in inbox.texts) == 1
    daemon.kill()
    told = {each["text"] for each in shell.json("recall", "locker bike boat")}
    assert told == {"My locker is number 12", "My boat is blue"}


def test_a_failed_write_undoes_its_whole_transaction(world):
    store = world.core.store
    store.rows("PRAGMA max_page_count = 1")

    def write():
        with store.transaction():
            world.agent.remember("My bike is red")
            world.agent.remember("The attic holds " + "boxes " * 15_000)

    with pytest.raises(DiskFullError):
        write()
    assert world.agent.recall("bike") == []
