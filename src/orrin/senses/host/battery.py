"""The machine's own battery."""

import sys
from contextlib import suppress
from pathlib import Path
from statistics import fmean

import psutil

SUPPLIES = Path("/sys/class/power_supply")


def charge_left() -> float | None:
    """None on mains power. On Linux, psutil would take a mouse's battery for the machine's."""
    if sys.platform != "linux":
        battery = psutil.sensors_battery()
        return battery.percent / 100 if battery and battery.power_plugged is False else None
    charges, is_unplugged = [], False
    for supply in SUPPLIES.glob("*"):
        if _read(supply / "type") == "Battery" and _read(supply / "scope") != "Device":
            is_unplugged |= _read(supply / "status") == "Discharging"
            with suppress(ValueError):
                charges.append(int(_read(supply / "capacity")) / 100)
    return fmean(charges) if charges and is_unplugged else None


def _read(file: Path) -> str:
    with suppress(OSError):
        return file.read_text().strip()
    return ""
