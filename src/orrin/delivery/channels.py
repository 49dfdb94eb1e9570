"""One-way channels: the desktop, a webhook, and the services that Apprise knows."""

import html
import logging
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from orrin.base.errors import InputError
from orrin.delivery import web
from orrin.delivery.addresses import Address
from orrin.delivery.errors import DeliveryError, error_for
from orrin.delivery.web import TIMEOUT

if TYPE_CHECKING:
    from apprise import Apprise, NotifyBase

DESKTOP = "desktop"
TITLE = "Orrin"

MOST_PARTS = 4
"""A notice that is too long for a service goes in so many messages at most."""

CUT = "… `orrin notices` has the rest."

_ROOM = 4000
_ROOM_ON_DESKTOP = 1000
_VERBATIM = ("json", "form", "xml", "email")
_RENDER_MARKDOWN = ("discord", "guilded", "mattermost", "zulip", "ryver")
"""Apprise takes these for plain text, and so does not escape what it sends them."""
_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#]")
_MENTION_OR_LINK = re.compile(r"(?<!\w)@(?=\S)|\](?=\()")
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)")


@lru_cache(maxsize=32)
def address_of(url: str) -> Address:
    """Raises InputError unless a notice can be sent there."""
    if not (sender := _apprise(url)):
        return Address(url, "webhook", web.host_of(url), url)
    service: Any = sender[0]
    name, host = re.sub(r"\W+", "-", str(service.service_name).lower()), _host(service)
    is_one_topic = name == "ntfy" and len(service.topics) == 1
    return Address(
        url, name, host, f"{host}/{service.topics[0]}" if is_one_topic else service.url()
    )


def described(address: Address) -> Address:
    """One that was stored as a bare URL gets the rest."""
    with suppress(InputError):
        return address if address.service else address_of(address.url)
    return address


@lru_cache(maxsize=32)
def room_in(url: str | None) -> int:
    """The characters that one message can hold. No URL means the desktop."""
    if not url:
        return _ROOM_ON_DESKTOP
    with suppress(InputError):
        if sender := _apprise(url):
            return min(int(sender[0].body_maxlen) or _ROOM, _ROOM) - len(TITLE) - 20
    return _ROOM


def send_to_url(url: str, text: str) -> None:
    from apprise import OverflowMode

    if not (sender := _apprise(url)):
        web.call(
            "POST", url, json={"version": "1.0", "title": TITLE, "message": text, "type": "info"}
        )
        return
    service = sender[0]
    if service.overflow_mode is OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.SPLIT
    if 0 < (most := MOST_PARTS * service.body_maxlen) < len(text):
        text = text[: most - 2 * len(CUT)] + CUT
    with sender.notify(_inert(text, service), TITLE, body_format="text", timeout=TIMEOUT) as result:
        if result:
            return
        # Its result holds no status, but its plug-ins all log one in this form.
        found = re.search(r"error=(\d{3})\b", " ".join(each.message for each in result.logs()))
    raise error_for(int(found[1]) if found else None)


def _host(service: Any) -> str:
    """Many of Apprise's URLs have a token where the host would be."""
    is_chosen = any("{host}" in template for template in service.templates)
    if is_chosen and service.host and service.host in service.url(privacy=True):
        return f"{service.host}:{service.port}".removesuffix(":None").lower()
    return urlsplit(service.service_url or "").hostname or ""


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


def _apprise(url: str) -> "Apprise | None":
    """None for a plain webhook. Apprise knows some https URLs, such as Slack's and Discord's."""
    from apprise import LOGGER_NAME, Apprise  # slow to import, and most people add no URL

    logging.getLogger(LOGGER_NAME).propagate = False  # its messages quote URLs
    sender = Apprise()
    if sender.add(url) and len(sender) == 1:
        return sender
    if web.is_web(url) and len(url.split()) == 1:
        return None
    raise InputError("that is not one https:// URL, or one of Apprise's such as ntfy://topic")
