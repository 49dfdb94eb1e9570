"""The installed command, while the system under it misbehaves."""

import shutil

import psutil
import pytest

from benchmarks.endurance.material import Receiver
from orrin.base.clock import DAY, HOUR
from orrin.delivery.links import MAY_BE_A_REPEAT
from support.live import eventually

MEDDLER = """
import os, threading, time
from pathlib import Path

HERE, real_time = Path(__file__).parent, time.time
time.time = lambda: real_time() + float((HERE / "shift").read_text())

def hang_once(name):
    real = getattr(os, name)

    def call(path, *rest, **options):
        if "/far/" in str(path) and (HERE / name).exists():
            (HERE / name).unlink()
            threading.Event().wait()
        return real(path, *rest, **options)

    setattr(os, name, call)

hang_once("scandir")
hang_once("open")
"""


class Meddler:
    """Sets the daemon's wall clock, and hangs its calls as a dead network disk does."""

    def __init__(self, shell):
        self._folder = shell.folder / "meddler"
        self._folder.mkdir()
        (self._folder / "sitecustomize.py").write_text(MEDDLER)
        shell.environment["PYTHONPATH"] = str(self._folder)
        self.shift_clock(0)

    def shift_clock(self, seconds):
        (self._folder / "new").write_text(str(seconds))
        (self._folder / "new").replace(self._folder / "shift")

    def hang_next(self, call):
        (self._folder / call).touch()


@pytest.fixture
def meddler(shell):
    return Meddler(shell)


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "far").mkdir()
    return tmp_path / "far"


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server
        server.shutdown()


def told(daemon, word):
    return [notice["text"] for notice in daemon.get("notices") if word in notice["text"]]


def knows(daemon, word):
    return daemon.http.post("/api/matching", json={"words": word}).raise_for_status().json()


def test_a_clock_that_jumps_both_ways(shell, meddler, notes):
    daemon = shell.start("--watch", notes)
    daemon.say("Remind me in 2 hours to stretch")
    daemon.say("Remind me every hour to drink")
    jumps = {"pump": 3 * DAY, "scanner": -400 * DAY, "tape drive": HOUR / 2}
    for number, (thing, shift) in enumerate(jumps.items()):
        meddler.shift_clock(shift)
        daemon.say(f"My locker is number {number}")
        assert f"number {number}" in daemon.say("What is my locker?")["text"]
        daemon.say(f"My dentist is Dr {thing.title()}")
        assert thing.title() in daemon.say("Who is my dentist?")["text"]
        daemon.say(f"Remind me in 1 second to oil the {thing}")
        (notes / f"{thing}.md").write_text(f"The {thing} stands by the door.")
        (notes / f"{thing}.log").write_text(f"ERROR {thing} has jammed\n")
        eventually(lambda t=thing: told(daemon, f"oil the {t}") and told(daemon, f"{t} has"))
        eventually(lambda t=thing: knows(daemon, f"{t} stands"))
    assert [len(told(daemon, word)) for word in ("stretch", "drink", "oil the")] == [1, 1, 3]
    assert daemon.get("status")["faults"] == []


@pytest.mark.parametrize(("call", "restarts"), [("scandir", False), ("open", True)])
def test_a_disk_that_hangs_costs_a_worker_or_a_restart(shell, meddler, notes, call, restarts):
    """Only the second call is made while the store is held."""
    shell.environment["ORRIN_STUCK_AFTER"] = "4"
    daemon = shell.start("--watch", notes)
    daemon.say("My locker is number 12")
    meddler.hang_next(call)
    (notes / "sub").mkdir()
    (notes / "sub" / "walrus.txt").write_text("The walrus is asleep.")
    eventually(lambda: "folders worker was restarted" in daemon.screen(), 90)
    eventually(daemon.is_healthy)
    assert daemon.screen().count("Open http") == 1 + restarts
    eventually(lambda: knows(daemon, "walrus"))
    assert "12" in daemon.say("What is my locker?")["text"]


@pytest.mark.parametrize("with_its_parent", [False, True])
def test_a_watched_folder_vanishes_and_returns(shell, notes, with_its_parent):
    (watched := notes / "work").mkdir()
    (watched / "a.md").write_text("The walrus is asleep.")
    (watched / "app.log").write_text("ERROR an old failure\n")
    daemon = shell.start("--watch", watched)
    (before,) = eventually(lambda: knows(daemon, "walrus"))
    (watched / "ready.md").write_text("Events are heard.")
    eventually(lambda: knows(daemon, "heard"))
    leaving, away = notes if with_its_parent else watched, shell.folder / "away"
    leaving.rename(away)
    eventually(lambda: daemon.get("status")["watches"][0]["trouble"])
    assert knows(daemon, "walrus")

    shutil.copytree(away, shell.folder / "back")  # as from a backup, with new inodes
    (shell.folder / "back").rename(leaving)
    eventually(lambda: not daemon.get("status")["watches"][0]["trouble"])
    (watched / "b.md").write_text("The otter is awake.")
    with (watched / "app.log").open("a") as log:
        log.write("ERROR the pump has jammed\n")
    eventually(lambda: knows(daemon, "otter") and told(daemon, "jammed"))
    assert [each["id"] for each in knows(daemon, "walrus")] == [before["id"]]
    assert not told(daemon, "old failure")


def test_a_full_disk_does_not_send_a_notice_over_and_over(shell, receiver):
    daemon = shell.start()
    daemon.http.post("/api/channels", json={"url": receiver.url}).raise_for_status()
    process = psutil.Process(daemon.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    receiver.on_arrival = lambda: process.rlimit(psutil.RLIMIT_FSIZE, (16_000, usual[1]))
    daemon.say("Remind me in 1 second to stretch")
    eventually(lambda: any("is full" in text for text in receiver.texts))

    receiver.on_arrival = lambda: None
    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    eventually(lambda: not any(each["waiting"] for each in daemon.get("channels")["channels"]))
    first, *repeats = [text for text in receiver.texts if "stretch" in text]
    assert (first, repeats) == ("Reminder: stretch", [f"{first}\n{MAY_BE_A_REPEAT}"])
