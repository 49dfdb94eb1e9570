"""A condition on the host, such as free disk below 10 GB."""

import re
from dataclasses import dataclass
from typing import Literal

from orrin.base.errors import InputError
from orrin.values.host import Reading

_SIZES = {"m": 10**6, "g": 10**9, "t": 10**12, "mi": 2**20, "gi": 2**30, "ti": 2**40}
_CONDITION = re.compile(
    r"""(?ix) (?P<subject>.*?)
    (?: (?P<below> < | \b(?:below|under|(?:less|lower)\ than|(?:drops|falls|down)\ to))
      | (?P<above> > | \b(?:above|over|past|exceeds|(?:more|higher)\ than))
      | \b(?:reaches|hits|is|at|gets|to) )
    \s*(?P<number>\d{1,7}(?:[.,]\d{1,2})?)
    \s*(?:(?P<size>[mgt]i?)(?:b|igs?|[a-z]+bytes?)?|%|per\ ?cent)
    (?P<after>\s.*)?"""
)
_FURTHER_CONDITION = re.compile(r"(?i)(?:^|\s)(?:\d|(?:minutes?|hours?|while|or|and|unless)\b)")
_MARGIN = 0.1
_LARGE_DISK = 4 << 30


@dataclass(frozen=True, slots=True)
class Limit:
    resource: Literal["disk", "memory", "swap", "cpu", "battery"]
    of_free: bool
    """It is about what is left, and not what is used."""
    below: bool
    value: float
    in_bytes: bool
    """Otherwise `value` is a share."""
    mount: str = ""

    @staticmethod
    def parse(text: str) -> "Limit":
        match = _CONDITION.fullmatch(text.strip())
        words = f"{match['subject']} {match['after'] or ''}" if match else ""
        named = re.search(r"(?i)\b(disk|memory|ram|swap|cpu|battery)\b|\bspace\b", words)
        if not (match and named):
            raise InputError("say the limit like “free disk below 10 GB” or “CPU above 90%”")
        name = (named[1] or "disk").lower().replace("ram", "memory")
        if match["size"] and name != "disk":
            raise InputError(f"give the limit for {name} as a percentage")
        number = float(match["number"].replace(",", "."))
        if not match["size"] and number > 100:
            raise InputError("a percentage cannot be over 100")
        if _FURTHER_CONDITION.search(words):
            raise InputError("a limit is one condition, met as soon as a reading crosses it")
        says_used = re.search(r"(?i)\b(?:use|used|usage|load|full)\b", words)
        says_free = re.search(r"(?i)\b(?:free|available|left|remaining)\b", words)
        # With "reaches", it is whichever way such a figure is usually neared.
        is_small = (number < 50 and name == "battery") or bool(match["size"])
        falls = bool(says_free) or (is_small and not says_used)
        below = bool(match["below"]) or (falls and not match["above"])
        by_default = name == "battery" or (below and name in ("disk", "memory"))
        mount = re.search(r"(?<!\S)/\S*", words)
        return Limit(
            resource=name,  # type: ignore[arg-type]
            of_free=bool(says_free) or (by_default and not says_used),
            below=below,
            value=number * _SIZES[match["size"].lower()] if match["size"] else number / 100,
            in_bytes=bool(match["size"]),
            mount=mount[0] if mount else "",
        )

    def crossing(self, reading: Reading, *, ongoing: bool) -> str:
        """What crosses the limit, in words, or nothing. An ongoing crossing ends past a margin."""
        bound = self.value * (1 + ongoing * (_MARGIN if self.below else -_MARGIN))
        return "; ".join(
            f"{self._subject(place)} is {self._amount(value)}"
            for place, value in self._values(reading).items()
            if (value < bound if self.below else value >= bound)
        )

    def __str__(self) -> str:
        side = "below" if self.below else "above"
        return f"{self._subject(self.mount)} is {side} {self._amount(self.value)}"

    def _values(self, reading: Reading) -> dict[str, float]:
        if self.resource == "battery":
            return {} if reading.battery is None else {"": reading.battery}
        if self.resource != "disk":
            used: float = getattr(reading, self.resource)
            return {"": 1 - used if self.of_free else used}
        # A boot partition is always under "10 GB free", and is not what anyone means.
        smallest = max(_LARGE_DISK, self.value * self.in_bytes)
        disks = [d for d in reading.disks if self.mount in d.mounts]
        if not self.mount:
            disks = [d for d in reading.disks if d.total > smallest] or list(reading.disks)
        return {
            d.mount: (d.free if self.of_free else d.total - d.free)
            / (self.in_bytes or d.total or 1)
            for d in disks
        }

    def _subject(self, place: str) -> str:
        name: str = "CPU" if self.resource == "cpu" else self.resource
        if self.resource != "battery":
            name = f"free {name}" if self.of_free else f"{name} use"
        return f"{name} on {place}" if place else name

    def _amount(self, value: float) -> str:
        return f"{round(value / 1e9, 2):g} GB" if self.in_bytes else f"{round(100 * value, 1):g}%"
