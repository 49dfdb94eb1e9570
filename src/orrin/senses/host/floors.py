"""Absolute limits. They stand below cognition: nothing learned or written back can move them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from orrin.values.host import Disk, Reading

MEMORY_FLOOR = 0.05
BATTERY_FLOOR = 0.10
DISK_FLOOR = 0.03
DISK_FLOOR_BYTES = 2 << 30
"""A disk is low when it is under both its floors: 3% of a large disk is plenty."""

RECOVERY = 2.0
"""A breach ends at this multiple of the floor, so that a value that hovers is one breach."""


@dataclass(frozen=True, slots=True)
class Breach:
    name: str
    text: str
    disk: Disk | None = None

    def holds_up(self, reading: Reading, home: Path) -> bool:
        """Whether heavy work must wait. A full disk matters to it only if the home is there."""
        around = {m: disk for disk in reading.disks for m in disk.mounts if home.is_relative_to(m)}
        return self.disk in (None, around.get(max(around, key=len, default="")))


def breaches(reading: Reading, ongoing: Collection[str]) -> Iterator[Breach]:
    for breach, left, floor in _margins(reading):
        if left < floor * (RECOVERY if breach.name in ongoing else 1):
            yield breach


def _margins(reading: Reading) -> Iterator[tuple[Breach, float, float]]:
    free = 1 - reading.memory
    yield Breach("memory", f"Memory is nearly full: {free:.0%} is free"), free, MEMORY_FLOOR
    if (charge := reading.battery) is not None:
        yield Breach("battery", f"The battery is down to {charge:.0%}"), charge, BATTERY_FLOOR
    for disk in reading.disks:
        floor = min(DISK_FLOOR * disk.total, DISK_FLOOR_BYTES)
        text = f"Disk {disk.mount} is nearly full: {disk.free / 2**20:,.0f} MiB is free"
        yield Breach(f"disk {disk.mount}", text, disk), disk.free, floor
