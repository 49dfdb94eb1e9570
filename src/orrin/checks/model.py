"""A check as it is stored, and what one try of it comes to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets
from orrin.checks.types import Kind, State
from orrin.values import origins


@dataclass(frozen=True, slots=True, kw_only=True)
class Rate:
    """More than `most` such lines within the check's `within`."""

    most: int
    status: str = ""
    """Such as "500" or "5xx"."""
    level: str = ""
    words: str = ""
    of: str = ""
    """With `slower_than`: "query" or "request"."""
    slower_than: float = 0.0
    log: str = ""
    """Its family. Empty for every log."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    id: int = 0
    name: str
    kind: Kind
    target: str
    created: float
    every: float = 0.0
    within: float = 0.0
    cron: str = ""
    status: int = 0
    text: str = ""
    any_certificate: bool = False
    rate: Rate | None = None
    is_paused: bool = False

    @property
    def origin(self) -> str:
        return origins.of_check(self.name)

    @property
    def address(self) -> tuple[str, int]:
        """Its host and port, if it is reached over the network."""
        if self.kind not in (Kind.HTTP, Kind.METRICS, Kind.PORT):
            return "", 0
        parts = urlsplit(self.target if self.kind is not Kind.PORT else f"//{self.target}")
        return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)

    @property
    def remote_host(self) -> str:
        host = self.address[0]
        try:
            return "" if ip_address(host).is_loopback or ip_address(host).is_unspecified else host
        except ValueError:
            return "" if host.rpartition(".")[2] == "localhost" else host


@dataclass(slots=True, kw_only=True)
class Status:
    state: State = State.UNKNOWN
    detail: str = "not tried yet"
    since: float
    tried: float | None = None
    last_passed: float
    seconds: float | None = None
    is_expiring: bool = False
    """Its certificate."""
    sizes: list[int] = field(default_factory=list)
    """Of the last sound editions of a file that is written over."""
    modified: float = 0.0
    starts: list[float] = field(default_factory=list)
    lengths: list[float] = field(default_factory=list)
    """Of a job's latest runs; the lengths are of those that succeeded."""
    running_since: float | None = None


@dataclass(frozen=True, slots=True)
class Result:
    detail: str
    fault: str = ""
    """One word for the way in which it failed. Empty if it passed."""
    seconds: float | None = None
    is_pending: bool = False
    """It has neither passed nor failed."""
    certificate: tuple[float, float] | None = None
    """When it became valid, and when it expires."""
    samples: Mapping[str, tuple[float, bool]] = field(default_factory=dict)
    """By name: a metric's value, and whether it is a counter."""
    edition: tuple[float, int] | None = None
    """The time and size of a sound newest file."""

    @property
    def masked_detail(self) -> str:
        return printable(mask_secrets(self.detail))
