"""The ways a notice can leave the process: the desktop, and services that Apprise knows."""

import html
import json
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from orrin.errors import InputError
from orrin.home import write_privately

if TYPE_CHECKING:
    from apprise import Apprise

DESKTOP = "desktop"
TITLE = "Orrin"
TIMEOUT = 15.0

_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)")


class DeliveryError(Exception):
    """Its message never holds the channel's URL."""


class ChannelUrls:
    """A URL holds credentials, so it lives in a private file and never in the database."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def get(self, name: str) -> str | None:
        return self.all().get(name)

    def set(self, name: str, url: str | None) -> None:
        urls = {n: u for n, u in (self.all() | {name: url}).items() if u}
        write_privately(self._file, json.dumps(urls))

    def all(self) -> dict[str, str]:
        return dict(json.loads(self._file.read_text())) if self._file.exists() else {}


def service_of(url: str) -> str:
    """The name of the service that a URL is for."""
    return str(_apprise(url)[0].service_name)


def send_to_url(url: str, text: str) -> None:
    if not _apprise(url).notify(text, TITLE, body_format="text", timeout=TIMEOUT):
        raise DeliveryError("the service did not accept it")


def desktop_command(text: str) -> list[str] | None:
    """The text is always one argument, never part of a script. None where there is no desktop."""
    if sys.platform == "darwin":
        script = [part for line in (*_APPLESCRIPT, "end run") for part in ("-e", line)]
        return ["osascript", *script, TITLE, text]
    if shutil.which("notify-send") and any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        # The body is read as markup, after backslash escapes.
        return ["notify-send", "--", TITLE, html.escape(text, quote=False).replace("\\", "\\\\")]
    return None


def send_to_desktop(text: str) -> None:
    if not (command := desktop_command(text)):
        raise DeliveryError("there is no desktop")
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=TIMEOUT)
    except (OSError, subprocess.SubprocessError):
        raise DeliveryError(f"{command[0]} failed") from None


def _apprise(url: str) -> "Apprise":
    from apprise import LOGGER_NAME, Apprise  # slow to import, and most people add no URL

    logging.getLogger(LOGGER_NAME).propagate = False  # its messages quote URLs
    sender = Apprise()
    if not sender.add(url) or len(sender) != 1:
        raise InputError("that is not one URL that Apprise understands, such as ntfy://topic")
    return sender
