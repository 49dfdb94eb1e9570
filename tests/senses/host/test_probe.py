"""Readings of machines that are laid out unlike this one."""

import threading
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from orrin.senses.host import battery, cgroups
from orrin.senses.host.floors import breaches
from orrin.senses.host.probe import SystemProbe

MOUSE = {"type": "Battery", "scope": "Device", "status": "Discharging", "capacity": 5}
LAPTOP = {"type": "Battery", "status": "Discharging", "capacity": 60}


def fill(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(f"{text}\n")


@pytest.mark.parametrize(
    ("supplies", "charge"),
    [
        ({}, None),
        ({"hidpp_battery_0": MOUSE}, None),
        ({"hidpp_battery_0": MOUSE, "macsmc-battery": LAPTOP}, 0.6),
        ({"BAT0": LAPTOP | {"status": "Charging"}}, None),
    ],
)
def test_only_the_machines_own_battery_counts(tmp_path, monkeypatch, supplies, charge):
    monkeypatch.setattr(battery, "SUPPLIES", tmp_path / "power_supply")
    for name, files in supplies.items():
        fill(battery.SUPPLIES / name, files)
    assert SystemProbe().read().battery == charge


@pytest.mark.parametrize(
    ("membership", "folder", "files"),
    [
        (
            "0::/a/b",
            "a",
            {"memory.max": 1000, "memory.current": 999, "memory.stat": "active_file 9"},
        ),
        (
            "4:memory:/docker/ab12",
            "memory",
            {
                "memory.limit_in_bytes": 1000,
                "memory.usage_in_bytes": 999,
                "memory.stat": "total_inactive_file 9",
            },
        ),
    ],
)
def test_a_cgroups_limit_counts(tmp_path, monkeypatch, membership, folder, files):
    monkeypatch.setattr(cgroups, "GROUPS", tmp_path)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "cgroup")
    fill(tmp_path, {"cgroup": membership})
    fill(tmp_path / "a/b", {"memory.max": "max"})
    fill(tmp_path / folder, files)
    assert SystemProbe().read().memory == 0.99


def test_the_first_reading_of_the_cpu_is_a_real_one():
    probe, readings = SystemProbe(), []
    thread = threading.Thread(target=lambda: readings.append(probe.read()))
    thread.start()
    while thread.is_alive() or time.process_time() < 0.2:
        pass
    assert readings[0].cpu > 0


def test_volumes_that_share_a_disk_bring_one_alert_and_pause_a_home_on_it(monkeypatch):
    mounts = {"s1s1": "/", **{f"s{n}": f"/System/Volumes/{v}" for n, v in enumerate("ABCD", 2)}}
    parts = [
        SimpleNamespace(
            device=f"/dev/disk3{s}", mountpoint=m, fstype="apfs", opts="ro" if m == "/" else "rw"
        )
        for s, m in mounts.items()
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda: parts)
    monkeypatch.setattr(psutil, "disk_usage", lambda _: SimpleNamespace(free=10**8, total=10**12))
    reading = SystemProbe().read()
    (breach,) = [each for each in breaches(reading, ()) if each.disk]
    assert breach.name == "disk /"
    assert breach.holds_up(reading, Path("/Users/ada/Library/orrin"))
