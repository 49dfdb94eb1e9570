"""Days and weeks of a machine's life. Readings and cycles are spaced out to keep them quick."""

import os
from datetime import timedelta
from random import Random

import pytest

from orrin.senses.host import growth, sensor
from orrin.values.host import Disk, Reading
from support.fakes import Machine
from support.world import START

GIB = 1 << 30


class Scripted(Machine):
    """`script` gives the fields of a reading, from the hours since the start."""

    def __init__(self, script):
        self.script = script
        self.clock = None
        self.random = Random(0)

    def read(self):
        hours = (self.clock.now() - START) / timedelta(hours=1) if self.clock else 0.0
        idle = {"cpu": self.random.uniform(0.02, 0.1), "memory": self.random.uniform(0.3, 0.32)}
        return Reading(**idle | self.script(hours))

    def growing(self, mount, lost, span):
        return "/var/spool is growing"


@pytest.fixture
def living(make_world, monkeypatch):
    monkeypatch.setattr(sensor, "READ_EVERY", 120.0)

    def make(script):
        machine = Scripted(script)
        world = make_world(probe=machine, idle_sleep=900)
        machine.clock = world.clock
        return world

    return make


def disk(used):
    return {"disks": (Disk("/", round((1 - used) * 500 * GIB), 500 * GIB),)}


def test_a_week_in_which_nothing_happens_brings_no_message(living):
    world = living(lambda hours: disk(0.6 + 1e-6 * hours))
    world.run(days=7)
    assert world.told() == world.held() == []


def test_a_nightly_backup_is_no_news_after_the_first_night_even_across_restarts(living):
    world = living(lambda hours: {"cpu": 0.95} if 2 <= (hours + 9) % 24 < 2.75 else {})
    for _ in range(5):
        world.run(days=1)
        world.restart()
    (held,) = world.agent.notices(held=True)
    assert (held.time.day, held.time.hour) == (2, 2)
    assert world.told() == []


@pytest.mark.parametrize("every", [0.7, 1.7, 5.3])
def test_compiles_never_interrupt(living, every):
    world = living(lambda h: {"cpu": 1.0, "memory": 0.8} if h > 1 and h % every < 0.2 else {})
    world.run(days=3)
    assert world.held()
    assert world.told() == []


@pytest.mark.parametrize("better", [0.94, 0.85])
def test_memory_that_wobbles_across_the_floor_is_one_notice_and_one_on_recovery(living, better):
    def script(hours):
        return {"memory": better if round(hours * 30) % 2 else 0.97} if 2 <= hours < 3 else {}

    world = living(script)
    world.run(hours=5)
    alert, recovery = world.told()
    assert alert.startswith("Memory is nearly full: 3% is free\nrender (pid 42)")
    assert recovery.startswith("No longer short of memory")


def test_a_disk_that_jumps_once_gets_no_forecast(living):
    world = living(lambda hours: disk(0.9 + 1e-6 * hours + 0.02 * (hours > 10)))
    world.run(days=3)
    assert world.told() == world.held() == []


@pytest.mark.parametrize(
    ("per_hour", "days", "left"), [(0.005, 2.5, "3 days"), (0.0004, 10, "36 days")]
)
def test_a_steady_climb_gets_one_forecast_with_its_evidence(living, per_hour, days, left):
    world = living(lambda hours: disk(0.6 + per_hour * hours))
    world.run(days=days)
    (text,) = world.told()
    assert text.startswith(f"Disk / will be full in about {left}")
    assert "/var/spool is growing" in text


def test_an_investigation_that_fails_does_not_lose_the_alert(living):
    world = living(lambda hours: {"memory": 0.99})
    world.core.probe.busiest = lambda resource: 1 / 0
    world.run(minutes=5)
    assert world.told() == ["Memory is nearly full: 1% is free"]


def test_the_folder_with_the_new_data_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(growth, "SECOND_LOOK_AFTER", 0.01)
    for name, size in ("cache/a/1", 300), ("cache/b/2", 300), ("notes/3", 5):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(os.urandom(size << 10))
    found = growth.growing_folder(str(tmp_path), lost=600 << 10, span=3600)
    assert found.startswith(f"{tmp_path / 'cache'} holds 600.0 KiB")
    assert growth.growing_folder(str(tmp_path), lost=GIB, span=3600) == ""


def test_a_file_seen_to_grow_is_blamed_before_a_larger_one(tmp_path, monkeypatch):
    for name, size in ("images/vm", 2000), ("logs/app", 100):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(os.urandom(size << 10))
    log = tmp_path / "logs/app"
    monkeypatch.setattr(growth.time, "sleep", lambda _: log.write_bytes(os.urandom(200 << 10)))
    found = growth.growing_folder(str(tmp_path), lost=1 << 20, span=3600)
    assert found == f"{tmp_path / 'logs'} is growing by 100.0 KiB a second"
