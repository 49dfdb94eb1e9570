"""Readings of the machine."""

import re
import threading
import time
from contextlib import suppress
from dataclasses import replace

import psutil

from orrin.senses.host import battery, cgroups, programs
from orrin.senses.host.growth import growing_folder
from orrin.values.host import Disk, Listener, Reading

_UNWATCHED_SYSTEMS = frozenset({"squashfs", "iso9660", "udf", "erofs"})
_SHORTEST_SAMPLE = 0.1
"""Seconds. The system counts CPU time in hundredths of one."""


class SystemProbe:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sample = _cpu_sample()
        self._cpu: float | None = None

    def read(self) -> Reading:
        memory = psutil.virtual_memory()
        return Reading(
            cpu=self._cpu_load(),
            memory=max(1 - memory.available / memory.total, cgroups.memory_used()),
            swap=psutil.swap_memory().percent / 100,
            disks=_disks(),
            battery=battery.charge_left(),
        )

    def _cpu_load(self) -> float:
        """Since the last reading. psutil's own figure starts at zero in each thread."""
        with self._lock:
            taken, idle, total = self._sample
            if (wait := taken + _SHORTEST_SAMPLE - time.monotonic()) > 0:
                if self._cpu is not None:
                    return self._cpu
                time.sleep(wait)
            _, idle_now, total_now = self._sample = _cpu_sample()
            self._cpu = min(max(1 - (idle_now - idle) / ((total_now - total) or 1), 0.0), 1.0)
            return self._cpu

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

    def listeners(self) -> list[Listener]:
        return programs.listeners()

    def is_running(self, pid: int) -> bool:
        return programs.is_running(pid)


def _cpu_sample() -> tuple[float, float, float]:
    """When, and the idle and total seconds so far. A guest's time is counted as the user's too."""
    times = psutil.cpu_times()._asdict()
    total = sum(seconds for name, seconds in times.items() if not name.startswith("guest"))
    return time.monotonic(), times["idle"] + times.get("iowait", 0.0), total


def _disks() -> tuple[Disk, ...]:
    """Writable local disks, each once however many volumes share its space."""
    parts = [part for part in psutil.disk_partitions() if part.fstype not in _UNWATCHED_SYSTEMS]
    if not any(part.mountpoint == "/" for part in parts):  # a container's root is on no device
        parts += [
            p
            for p in psutil.disk_partitions(all=True)
            if (p.mountpoint, p.fstype) == ("/", "overlay")
        ]
    disks: dict[str, Disk] = {}
    for part in sorted(parts, key=lambda part: "ro" in part.opts.split(",")):
        pool = _pool_of(part.device, part.fstype)
        if known := disks.get(pool):
            first, *others = sorted({*known.mounts, part.mountpoint}, key=lambda m: (len(m), m))
            disks[pool] = replace(known, mount=first, other_mounts=tuple(others))
        elif "ro" not in part.opts.split(","):
            with suppress(OSError):
                usage = psutil.disk_usage(part.mountpoint)
                disks[pool] = Disk(part.mountpoint, usage.free, usage.total)
    return tuple(disks.values())


def _pool_of(device: str, system: str) -> str:
    """
    >>> _pool_of("/dev/disk3s1s1", "apfs"), _pool_of("/dev/sda1", "ext4")
    ('/dev/disk3', '/dev/sda1')
    """
    return re.sub(r"(?:s\d+)+$", "", device) if system == "apfs" else device
