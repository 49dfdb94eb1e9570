"""Readings of the machine, and what takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable


@dataclass(frozen=True, slots=True)
class Disk:
    mount: str
    free: int
    total: int
    other_mounts: tuple[str, ...] = ()
    """Those that share its space."""

    @property
    def mounts(self) -> tuple[str, ...]:
        return self.mount, *self.other_mounts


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


@dataclass(frozen=True, slots=True)
class Listener:
    """A TCP port, and the process that listens on it. Of another user's, only the port shows."""

    port: int
    pid: int = 0
    program: str = ""
    is_suspended: bool = False
    address: str = "127.0.0.1"


@runtime_checkable
class PortProbe(Protocol):
    """A probe that can also see who listens."""

    def listeners(self) -> Sequence[Listener]: ...

    def is_running(self, pid: int) -> bool: ...


@dataclass(frozen=True, slots=True)
class Footprint:
    """The shares of the machine that Orrin's own training is taking."""

    cpu: float = 0.0
    memory: float = 0.0
