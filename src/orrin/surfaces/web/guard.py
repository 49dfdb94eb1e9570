"""What every request must pass before it reaches a route."""

import secrets
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from orrin.surfaces.web.page import ASSETS

LARGEST_BODY = 2 << 20
BURST = 1000
PER_SECOND = 200

_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Allowance:
    """A token bucket."""

    def __init__(self) -> None:
        self._left, self._then = float(BURST), time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left, self._then = min(self._left + PER_SECOND * (now - self._then), BURST), now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Guard:
    """The Host check stops DNS rebinding, and the Origin check stops other sites' pages.

    The token travels in a header, not a cookie, since a cookie goes to every port on the host.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._authorization = f"Bearer {token}".encode()
        # Apart, so that a flood from without the token cannot shut the user out.
        self._with_token, self._without_token = Allowance(), Allowance()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                is_asset = scope["path"].startswith(ASSETS) and message["status"] == 200
                caching = "max-age=31536000, immutable" if is_asset else "no-store"
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": caching})
            await send(message)

        app = self._app
        if refusal := self._refusal(scope["path"], Headers(scope=scope)):
            app = JSONResponse({"detail": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        name, _, port = host.partition(":")
        if name not in _LOOPBACK or not (port or "0").isdigit():
            return 403, "that Host is not this server"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "requests from other sites are refused"
        given = headers.get("authorization", "").encode()
        has_token = secrets.compare_digest(given, self._authorization)
        if not (self._with_token if has_token else self._without_token).take():
            return 429, f"too many requests; the limit is {PER_SECOND} a second"
        if path.startswith(("/api", "/metrics")) and not has_token:
            return 401, "the token is missing or wrong"
        if "transfer-encoding" in headers:
            return 411, "send a Content-Length"
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return 413, f"a request may be {LARGEST_BODY >> 20} MiB at most"
        return None
