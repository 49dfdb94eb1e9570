"""The memory limit of a container or a service, which may be far below the machine's."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

MEMBERSHIP = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")

_VERSIONS = {
    "": ("memory.max", "memory.current", ""),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
}
"""By controller: the limit's file, the usage's file, and what comes before each statistic."""


def memory_used() -> float:
    """The share of the tightest limit, less the cache that the kernel can drop. 0 with no limit."""
    return min(max(_shares(), default=0.0), 1.0)


def _shares() -> Iterator[float]:
    for controller, group in _own_groups():
        limit, usage, prefix = _VERSIONS[controller]
        # In a container, only the innermost of these is there, and as the root.
        for each in (group, *group.parents):
            folder = GROUPS / controller / each.relative_to("/")
            with suppress(OSError, ValueError, ZeroDivisionError):  # "max" is no limit
                most = int((folder / limit).read_text())
                stats = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                cache = sum(int(stats.get(f"{prefix}{n}_file", 0)) for n in ("active", "inactive"))
                yield (int((folder / usage).read_text()) - cache) / most


def _own_groups() -> Iterator[tuple[str, PurePosixPath]]:
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controller, group = line.split(":", 2)
            if controller in _VERSIONS:
                yield controller, PurePosixPath(group)
