"""The ways a notice can leave the process: the desktop, and services that Apprise knows."""

import html
import json
import logging
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from orrin.base.errors import InputError
from orrin.base.home import write_privately

if TYPE_CHECKING:
    from apprise import Apprise, NotifyBase

DESKTOP = "desktop"
TITLE = "Orrin"
TIMEOUT = 15.0

MOST_PARTS = 4
"""A notice that is too long for a service goes in so many messages at most."""

_ROOM = 4000
_ROOM_ON_DESKTOP = 1000
_CUT = "… `orrin notices` has the rest."
_REFUSALS = {"400", "413", "414", "422"}
_DENIALS = {"401", "403", "404", "410"}
_VERBATIM = ("json", "form", "xml", "email")
_RENDER_MARKDOWN = ("discord", "guilded", "mattermost", "zulip", "ryver")
"""Apprise takes these for plain text, and so does not escape what it sends them."""
_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#]")
_MENTION_OR_LINK = re.compile(r"(?<!\w)@(?=\S)|\](?=\()")
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)")


class DeliveryError(Exception):
    """Its message never holds the channel's URL."""


class RefusedError(DeliveryError):
    """The service will never take this message."""


class DeniedError(DeliveryError):
    """Trying again will not help. The fault may be the URL's, or only this message's."""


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


@lru_cache(maxsize=32)
def room_in(url: str | None) -> int:
    """The characters that one message can hold. No URL means the desktop."""
    with suppress(InputError):
        if url:
            return min(int(_apprise(url)[0].body_maxlen) or _ROOM, _ROOM) - len(TITLE) - 20
    return _ROOM_ON_DESKTOP


def send_to_url(url: str, text: str) -> None:
    from apprise import OverflowMode

    sender = _apprise(url)
    service = sender[0]
    if service.overflow_mode is OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.SPLIT
    if 0 < (most := MOST_PARTS * service.body_maxlen) < len(text):
        text = text[: most - 2 * len(_CUT)] + _CUT
    with sender.notify(_inert(text, service), TITLE, body_format="text", timeout=TIMEOUT) as result:
        if result:
            return
        # Its result holds no status, but its plug-ins all log one in this form.
        found = re.search(r"error=(\d{3})\b", " ".join(each.message for each in result.logs()))
    status = found[1] if found else ""
    kind = (
        RefusedError
        if status in _REFUSALS
        else DeniedError
        if status in _DENIALS
        else DeliveryError
    )
    raise kind(f"the service did not accept it{f' (HTTP {status})' * bool(status)}")


def _inert(text: str, service: "NotifyBase") -> str:
    """A log's line must not call everyone in a chat, or pass for a link or a heading."""
    name = type(service).__name__.removeprefix("Notify").lower()
    if name in _VERBATIM:
        return text
    text = _MENTION_OR_LINK.sub("\\g<0>\u200b", text)
    if name in _RENDER_MARKDOWN and service.resolve_format("text") == "text":
        text = _MARKDOWN.sub(r"\\\g<0>", text)
    return text.replace("\n", " · ") if service.body_max_line_count else text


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
