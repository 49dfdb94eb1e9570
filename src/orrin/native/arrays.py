"""Named groups of arrays in one file, which is either whole or not there."""

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np


def save(file: Path, **groups: Mapping[str, Any]) -> None:
    flat = {f"{group}/{name}": each[name] for group, each in groups.items() for name in each}
    draft = file.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("wb") as stream:
        np.savez(stream, **flat)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def load(file: Path) -> dict[str, dict[str, Any]]:
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    with np.load(file, allow_pickle=False) as archive:
        for key in archive.files:
            group, name = key.split("/")
            groups[group][name] = archive[key]
    return groups
