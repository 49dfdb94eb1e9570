"""Readings of the machine."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import psutil

from orrin.perception.host.growth import growing_folder

_UNWATCHED_SYSTEMS = frozenset({"squashfs", "iso9660", "udf", "erofs"})


@dataclass(frozen=True, slots=True)
class Disk:
    mount: str
    free: int
    total: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """Loads are shares, from 0 to 1."""

    cpu: float
    memory: float
    swap: float = 0.0
    disks: tuple[Disk, ...] = ()
    battery: float | None = None
    """The charge left while unplugged; None on mains power."""


class Probe(Protocol):
    def read(self) -> Reading: ...

    def busiest(self, resource: str) -> str:
        """The process using the most `cpu` or `memory`, in words. May take a second."""


@runtime_checkable
class DiskProbe(Protocol):
    """A probe that can also look into its disks."""

    def growing(self, mount: str, lost: float, span: float) -> str:
        """The folder that took `lost` bytes in `span` seconds, in words. May take some seconds."""


class SystemProbe:
    def read(self) -> Reading:
        battery = psutil.sensors_battery() if hasattr(psutil, "sensors_battery") else None
        memory = psutil.virtual_memory()
        return Reading(
            cpu=psutil.cpu_percent() / 100,
            memory=1 - memory.available / memory.total,
            swap=psutil.swap_memory().percent / 100,
            disks=_disks(),
            battery=battery.percent / 100 if battery and battery.power_plugged is False else None,
        )

    def busiest(self, resource: str) -> str:
        measure = "cpu_percent" if resource == "cpu" else "memory_percent"
        if resource == "cpu":  # a process's first reading is always zero
            list(psutil.process_iter([measure]))
            psutil.cpu_percent(interval=0.5)
        processes = (process.info for process in psutil.process_iter(["pid", "name", measure]))
        top = max(processes, key=lambda info: info[measure] or 0)
        whole = "a core" if resource == "cpu" else "memory"
        return f"{top['name']} (pid {top['pid']}) uses {top[measure] or 0:.0f}% of {whole}"

    def growing(self, mount: str, lost: float, span: float) -> str:
        return growing_folder(mount, lost, span)


def _disks() -> tuple[Disk, ...]:
    """Writable local disks, each once however often it is mounted."""
    disks: dict[str, Disk] = {}
    for part in psutil.disk_partitions():
        if part.fstype in _UNWATCHED_SYSTEMS or "ro" in part.opts.split(","):
            continue
        with suppress(OSError):
            usage = psutil.disk_usage(part.mountpoint)
            disks.setdefault(part.device, Disk(part.mountpoint, usage.free, usage.total))
    return tuple(disks.values())
