"""Copies that the user asks for. They need no claim on the home, so Orrin can be running."""

import os
from datetime import datetime
from pathlib import Path

from orrin.base.clock import Clock
from orrin.base.errors import DamagedError, InputError
from orrin.base.home import Home
from orrin.base.text.paths import expanded
from orrin.upkeep import archive, opening
from orrin.upkeep.types import Backup, Exported


def back_up(home: Home, place: str | os.PathLike[str], now: datetime) -> Backup:
    if os.fspath(place).endswith(os.sep) and not os.path.isdir(os.path.expanduser(place)):
        raise InputError(f"there is no folder {place}")
    target = _target(home, Path(place), f"orrin-{now:%Y-%m-%d-%H%M%S}.zip")
    try:
        return archive.write(home, target, now)
    except DamagedError as error:
        raise DamagedError(f"{error}; {opening.remedy(home)}") from None


def export(home: Home, place: Path, clock: Clock) -> Exported:
    from orrin.upkeep import exporting  # the daemon never needs it

    target = _target(home, place, f"orrin-export-{clock.now():%Y-%m-%d-%H%M%S}")
    return exporting.write(home, target, clock.zone)


def _target(home: Home, place: Path, usual_name: str) -> Path:
    """In the home a copy would outlive `orrin forget`, unseen."""
    opening.check_readable(home)
    place = expanded(place).absolute()
    target = place / usual_name if os.path.isdir(place) else place
    if Path(os.path.realpath(target)).is_relative_to(home.path):
        raise InputError(f"{target} is inside Orrin's home; choose another place")
    if not os.path.isdir(target.parent):
        raise InputError(f"there is no folder {target.parent}")
    if os.path.lexists(target):
        raise InputError(f"{target} already exists; choose another name")
    return target
