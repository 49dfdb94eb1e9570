"""ntfy. Notices, messages and presses all pass through one topic."""

import json
import re
import socket
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit, urlunsplit

import httpx2

from orrin.base import codec
from orrin.base.errors import InputError
from orrin.base.text.hashing import digest
from orrin.delivery import web
from orrin.delivery.channels import TITLE
from orrin.delivery.errors import DeliveryError, DeniedError
from orrin.delivery.services import Opened, Service
from orrin.delivery.services.topics import is_guessable, make_topic
from orrin.values.channels import Button, Incoming, Outgoing

PUBLIC_HOST = "ntfy.sh"
MOST_BUTTONS = 3
PRESS = "orrin-button "
"""How the message that a button posts begins."""

_OWNER = "whoever can write to the topic"
_OPTIONS = ("token", "auth", "mode", "button_token")
_SILENCE = 100.0
"""Seconds after which a stream is opened again. A server sends something every 45 by default."""

_OVERLAP = 15
"""Seconds that are asked for again, since a server does not pass on messages strictly in order."""

_GUESSABLE = (
    "anyone can use a topic on that server, and this one could be guessed. Leave it out, as in"
    " ntfys://HOST/, to have one made, or protect it and give an access token"
)
_NOT_NTFY = "the server does not answer as ntfy does"


@dataclass(frozen=True, slots=True)
class _Event:
    id: str
    time: int
    event: str
    title: str = ""
    message: str = ""
    sequence_id: str = ""
    attachment: dict[str, Any] | None = None

    @property
    def is_the_users(self) -> bool:
        """Whatever any Orrin posts has its title."""
        return self.event == "message" and self.title != TITLE


@dataclass(frozen=True, slots=True)
class _Cursor:
    """By the server's clock. To ask since an id that it has not kept would bring everything."""

    since: int
    seen: dict[str, int] = field(default_factory=dict)

    def after(self, event: _Event) -> "_Cursor":
        since, seen = max(self.since, event.time - _OVERLAP), self.seen | {event.id: event.time}
        return replace(self, since=since, seen={id_: t for id_, t in seen.items() if t >= since})


class Ntfy(Service):
    """Its URL is Apprise's, or the topic's own. With no topic, one is made.

    >>> [Ntfy(url).destination for url in ("ntfy://alerts", "http://Example.org:81/alerts")]
    ['ntfy.sh/alerts', 'example.org:81/alerts']
    """

    name = "ntfy"
    finds_repeats = True

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url if "://" in url else "ntfy://")
        except ValueError:
            raise InputError("that URL has no valid host and port") from None
        self._options = dict(parse_qsl(parts.query))
        if any(option not in _OPTIONS for option in self._options):
            raise InputError("the only option that a two-way ntfy URL takes is `token`")
        login, at, name = parts.netloc.rpartition("@")
        is_public = not (parts.path or web.is_web(url) or re.search(r"[.:]", name))
        self.host = PUBLIC_HOST if is_public else web.host_of(url)
        self._topic = (name if is_public else parts.path.strip("/")) or make_topic()
        if not re.fullmatch(r"[\w-]{1,64}", self._topic, re.ASCII):
            raise InputError("give one topic, of up to 64 letters, digits, dashes and underscores")
        is_secure = self.host == PUBLIC_HOST or parts.scheme.endswith("s")
        self._scheme, self._netloc = "https" if is_secure else "http", f"{login}{at}{self.host}"
        self._server = f"{self._scheme}://{self.host}"
        self._page = f"{self._server}/{self._topic}"
        self._login = _authorization(unquote(login), self._options)
        self.destination = f"{self.host}/{self._topic}"
        self._streams: set[socket.socket] = set()

    def open(self) -> Opened:
        if not all(self._rights(self._login)):
            raise InputError(
                "the server does not let that URL read and write the topic; check its access token"
            )
        anyone_reads, anyone_writes = self._rights({}) if self._login else (True, True)
        if (anyone_reads or anyone_writes) and is_guessable(self._topic):
            raise InputError(_GUESSABLE)
        note, options = f"Subscribe to {self._page} in the ntfy app.", dict(self._options)
        if anyone_writes:
            note += " Whoever knows that address can act as you, so keep it to yourself."
        elif anyone_reads:
            raise InputError(
                "anyone can read that topic, and would see the token that its buttons need"
            )
        else:
            options["button_token"] = self._make_token()
            note += " Its buttons carry a new token of that ntfy user, so let nobody else read it."
        url = urlunsplit((self._scheme, self._netloc, self._topic, urlencode(options), ""))
        return Opened(url=url, cursor=codec.dump(self._present()), owner=_OWNER, note=note)

    def release(self) -> None:
        if headers := self._button_login():
            web.call("DELETE", f"{self._server}/v1/account/token", headers=headers)

    def send(self, outgoing: Outgoing) -> str:
        """The apps show a message in the place of an earlier one with its sequence id."""
        sequence = outgoing.follows or outgoing.key
        if not (outgoing.may_be_a_repeat and self._holds(sequence, outgoing.text)):
            body = {
                "topic": self._topic,
                "title": TITLE,
                "message": outgoing.text,
                "priority": outgoing.priority,
                "sequence_id": sequence,
                "actions": list(map(self._action, outgoing.buttons[:MOST_BUTTONS])),
            }
            web.call("POST", self._server, json=body, headers=self._login)
        return sequence

    def listen(self, cursor: str) -> Iterator[Incoming | None]:
        """A stream mixes new messages into those it owes, so those are fetched first."""
        if is_guessable(self._topic) and any(self._rights({})):
            raise DeniedError("the topic is no longer protected, and could be guessed")
        place = codec.load(_Cursor, cursor)
        for poll in (1, 0):
            for event, lag in self._events(since=place.since, poll=poll):
                if event.is_the_users and event.id not in place.seen:
                    place = place.after(event)
                    yield _incoming(event, lag, place)
                else:
                    yield None

    def hang_up(self) -> None:
        """A server allows an address only so many subscriptions. Closing would not end a read."""
        for stream in list(self._streams):
            with suppress(OSError):
                stream.shutdown(socket.SHUT_RDWR)

    def _events(self, **query: str | int) -> Iterator[tuple[_Event, float]]:
        """Each with the seconds by which the server's clock is behind this machine's."""
        timeout = httpx2.Timeout(web.TIMEOUT, read=web.TIMEOUT if query["poll"] else _SILENCE)
        options = {"params": query, "headers": self._login, "timeout": timeout}
        with web.request("GET", f"{self._page}/json", **options) as response:
            web.check(response)
            lag = time.time() - _time_of(response)
            stream = response.extensions["network_stream"].get_extra_info("socket")
            if not query["poll"]:
                self._streams.add(stream)
            try:
                for line in _lines(response):
                    yield codec.load(_Event, line), lag
            except httpx2.ReadTimeout:
                if query["poll"]:
                    raise
            except ValueError:
                raise DeliveryError(_NOT_NTFY) from None
            finally:
                self._streams.discard(stream)

    def _holds(self, sequence: str, text: str) -> bool:
        own = self._events(poll=1, since="all", title=TITLE)
        return any((e.sequence_id, e.message) == (sequence, text.strip()) for e, _ in own)

    def _present(self) -> _Cursor:
        """What was posted before the channel was added is not for Orrin."""
        with web.request("GET", f"{self._page}/auth", headers=self._login) as response:
            now = int(_time_of(response))
        return _Cursor(now, {e.id: e.time for e, _ in self._events(poll=1, since=now)})

    def _rights(self, login: dict[str, str]) -> tuple[bool, bool]:
        """To read and to write. The server checks the right before it finds the priority bad."""
        reads = _is_let_in("GET", f"{self._page}/auth", login, answer=200)
        return reads, _is_let_in("POST", self._page, login | {"X-Priority": "none"}, answer=400)

    def _make_token(self) -> str:
        """An app sends no login with a button's request. This one can be revoked by itself."""
        url, body = f"{self._server}/v1/account/token", {"label": "Orrin's buttons", "expires": 0}
        with web.request("POST", url, json=body, headers=self._login) as response:
            web.check(response)
            return str(json.loads(response.read())["token"])

    def _button_login(self) -> dict[str, str]:
        token = self._options.get("button_token")
        return {"Authorization": f"Bearer {token}"} if token else {}

    def _action(self, button: Button) -> dict[str, object]:
        """The press makes no sound, and Orrin's answer takes its place."""
        sequence = f"press-{digest(button.code, 8).hex()}"
        headers = {"X-Priority": "min", "X-Sequence-ID": sequence, **self._button_login()}
        return {
            "action": "http",
            "label": button.label,
            "url": self._page,
            "method": "POST",
            "headers": headers,
            "body": PRESS + button.code,
            "clear": True,
        }


def _authorization(login: str, options: dict[str, str]) -> dict[str, str]:
    user, _, password = login.partition(":")
    is_token = options.get("auth") == "token" or (password or user).startswith("tk_")
    if token := options.get("token") or (is_token and (password or user)):
        return {"Authorization": f"Bearer {token}"}
    return {"Authorization": f"Basic {b64encode(login.encode()).decode()}"} if login else {}


def _is_let_in(method: str, url: str, headers: dict[str, str], *, answer: int) -> bool:
    with web.request(method, url, headers=headers) as response:
        if response.status_code in (401, 403):
            return False
        if response.status_code == 429 or response.is_server_error:
            web.check(response)
        if response.status_code != answer or "json" not in response.headers.get("Content-Type", ""):
            raise DeliveryError(_NOT_NTFY)
    return True


def _lines(response: httpx2.Response) -> Iterator[bytes]:
    """`iter_lines` would also break at the separators that Unicode allows within a JSON string."""
    rest = b""
    for chunk in response.iter_bytes():
        *whole, rest = (rest + chunk).split(b"\n")
        yield from filter(None, whole)


def _time_of(response: httpx2.Response) -> float:
    with suppress(ValueError):
        return parsedate_to_datetime(response.headers.get("Date", "")).timestamp()
    return time.time()


def _incoming(event: _Event, lag: float, cursor: _Cursor) -> Incoming:
    bare = Incoming(sender=_OWNER, cursor=codec.dump(cursor), time=event.time + lag)
    if event.message.startswith(PRESS):
        return replace(bare, code=event.message.removeprefix(PRESS), reference=event.sequence_id)
    return bare if event.attachment else replace(bare, text=event.message)
