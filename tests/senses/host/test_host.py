import os

import pytest

from orrin.senses.host.probe import SystemProbe
from orrin.values.host import Disk
from support.fakes import Machine

GIB = 1 << 30


@pytest.fixture
def machine():
    return Machine()


@pytest.fixture
def world(make_world, machine):
    world = make_world(probe=machine)
    world.run(hours=2)
    return world


@pytest.mark.parametrize(
    "low", [{"memory": 0.98}, {"battery": 0.05}, {"disks": (Disk("/", GIB // 2, 100 * GIB),)}]
)
def test_a_floor_alerts_and_pauses_heavy_work_until_it_clears(world, machine, low):
    healthy = machine.reading
    machine.set(**low)
    world.run(minutes=1)
    world.write("a.md", "walrus")
    world.run(minutes=1)
    assert len(world.told()) == 1
    assert world.agent.status().paused
    assert world.agent.recall("walrus") == []
    machine.reading = healthy
    world.run(minutes=1)
    assert world.agent.recall("walrus")


def test_a_value_that_hovers_at_a_floor_is_one_alert_even_across_restarts(world, machine):
    for memory in [0.96, 0.94] * 10:
        machine.set(memory=memory)
        world.run(minutes=1)
        world.restart()
    assert sum("nearly full" in text for text in world.told()) == 1


def test_a_floor_cannot_be_learned_away(world, machine):
    for _ in range(6):
        before = len(world.told())
        machine.set(memory=0.99)
        world.run(seconds=30)
        (alert,) = world.agent.notices()[before:]
        assert alert.text.startswith("Memory is nearly full")
        world.agent.rate(alert.id, useful=False)
        machine.set(memory=0.3)
        world.run(minutes=15)


def test_load_outside_the_learned_band_strains_and_is_investigated(world, machine):
    machine.set(cpu=0.9)
    world.run(minutes=5)
    assert world.agent.status().signals["strain"] > 0.5
    (held,) = world.held()
    assert held.startswith("CPU load is 90%")
    assert "render (pid 42)" in held
    assert world.told() == []


def test_the_same_load_is_no_strain_where_it_is_usual(make_world, machine):
    machine.set(cpu=0.9)
    world = make_world(probe=machine)
    world.run(hours=2)
    assert world.agent.status().signals["strain"] < 0.2


def test_capacity_sets_the_cadence(world, machine):
    def cycles_in_an_hour():
        before = world.agent.status().cycles
        world.run(hours=1)
        return world.agent.status().cycles - before

    plugged = cycles_in_an_hour()
    machine.set(battery=0.8)
    assert cycles_in_an_hour() == pytest.approx(plugged / 2, abs=2)


def test_the_real_machine_can_be_read():
    reading = SystemProbe().read()
    assert 0 < reading.memory < 1
    assert all(os.path.exists(disk.mount) and disk.free <= disk.total for disk in reading.disks)
    assert "% of memory" in SystemProbe().busiest("memory")


def test_a_full_disk_that_does_not_hold_the_home_pauses_nothing(world, machine):
    machine.set(disks=(Disk("/", 50 * GIB, 100 * GIB), Disk("/media/usb", 0, 100 * GIB)))
    world.run(minutes=1)
    assert "/media/usb is nearly full" in world.told()[0]
    assert not world.agent.status().paused
