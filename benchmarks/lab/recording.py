"""A recording as gzipped JSON Lines: the truth, then one change to a file on each line."""

import gzip
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

SUFFIX = ".jsonl.gz"


class Change(NamedTuple):
    time: float
    file: str
    kind: str
    """`line` is appended, `text` replaces the file's, and `rotated` renames the file.
    `ports` lists who listens from then on."""
    text: str = ""


@dataclass
class Fault:
    name: str
    start: float
    end: float
    words: list[str]


@dataclass
class Recording:
    """Times are in seconds from `start`, which is Unix time."""

    start: int
    kept_aside: bool
    length: float = 0
    faults: list[Fault] = field(default_factory=list)
    harmless: list[tuple[float, str]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    def save(self, path: Path) -> None:
        truth = asdict(self)
        changes = truth.pop("changes")
        text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in [truth, *changes])
        path.write_bytes(gzip.compress(text.encode(), mtime=0))

    @classmethod
    def load(cls, path: Path) -> "Recording":
        truth, *changes = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
        truth["faults"] = [Fault(**fault) for fault in truth["faults"]]
        return cls(**truth, changes=[Change(*change) for change in changes])
