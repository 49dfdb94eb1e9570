"""The HTTP client that every SDK is given, for one attempt.

The SDKs take addresses, headers and other keys from variables of their own. Whatever they
pick up, a request leaves only for the chosen address, with only the headers named here.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from math import isfinite
from typing import TypeVar
from urllib.request import getproxies, proxy_bypass

import httpx2

from orrin.base.providers import Provider
from orrin.base.text.display import duration, printable, shorten
from orrin.base.text.secrets import MASK, mask_secrets
from orrin.llm.endpoints import Endpoint
from orrin.llm.results import LlmError, Problem

T = TypeVar("T")

LARGEST_REPLY = 4 << 20

_HEADERS = ("accept", "anthropic-version", "content-length", "content-type", "user-agent")
_KEY_HEADERS = {Provider.ANTHROPIC: "x-api-key", Provider.GEMINI: "x-goog-api-key"}
_MISREADINGS = (ValueError, TypeError, AttributeError, LookupError, RecursionError)
"""What comes of reading a reply that is not in the provider's format."""


class _Stopped(BaseException):
    """It passes through an SDK's handlers, so no SDK can retry or reword a failure."""

    def __init__(self, error: LlmError) -> None:
        self.error = error


class Wire(httpx2.BaseTransport):
    def __init__(self, endpoint: Endpoint, key: str, seconds: float) -> None:
        self.endpoint = endpoint
        self._key = key
        self._seconds = seconds
        self._is_cut = False
        self.client = httpx2.Client(transport=self, trust_env=False)

    def carry(self, work: Callable[["Wire"], T]) -> T | LlmError:
        try:
            return work(self)
        except _Stopped as stopped:
            return stopped.error
        except _MISREADINGS:
            return self._error(Problem.MALFORMED, "replied in a form that cannot be read")

    def cut(self) -> None:
        """Send and read nothing more."""
        self._is_cut = True

    def redacted(self, text: str) -> str:
        """A provider's error may repeat the key."""
        text = text.replace(self._key, MASK) if self._key else text
        return printable(shorten(mask_secrets(text[:2000]), 300))

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        chosen = httpx2.URL(self.endpoint.address)
        if (request.url.scheme, request.url.netloc) != (chosen.scheme, chosen.netloc):
            raise _Stopped(self._error(Problem.MISCONFIGURED, "is not where the SDK would send"))
        try:
            with self._transport() as transport:
                return self._exchange(transport, request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise _Stopped(self._error(Problem.UNREACHABLE, f"is out of reach: {error}")) from None
        except httpx2.TimeoutException:
            raise self._late() from None
        except httpx2.RequestError as error:
            raise _Stopped(self._error(Problem.INTERRUPTED, f"broke off: {error}")) from None

    def _transport(self) -> httpx2.HTTPTransport:
        try:
            return httpx2.HTTPTransport(proxy=_proxy_for(httpx2.URL(self.endpoint.address)))
        except (ValueError, ImportError, OSError, httpx2.InvalidURL):  # it may quote a password
            what = "is out of reach: HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE cannot be used"
            raise _Stopped(self._error(Problem.UNREACHABLE, what)) from None

    def _exchange(
        self, transport: httpx2.HTTPTransport, request: httpx2.Request
    ) -> httpx2.Response:
        if self._is_cut:
            raise self._late()
        outgoing = httpx2.Request(
            request.method,
            request.url,
            headers={n: v for n, v in request.headers.items() if n in _HEADERS}
            | self._credential(),
            content=request.read(),
            extensions={"timeout": httpx2.Timeout(self._seconds).as_dict()},
        )
        response = transport.handle_request(outgoing)
        body = b"".join(self._bounded(response))
        if not response.is_success:
            raise _Stopped(self._refusal(response, body))
        return httpx2.Response(200, headers={"content-type": "application/json"}, content=body)

    def _credential(self) -> dict[str, str]:
        if header := _KEY_HEADERS.get(self.endpoint.provider):
            return {header: self._key}
        return {"authorization": f"Bearer {self._key}"} if self._key else {}

    def _bounded(self, response: httpx2.Response) -> Iterator[bytes]:
        size = 0
        for chunk in response.iter_bytes():
            if self._is_cut:
                raise self._late()
            if (size := size + len(chunk)) > LARGEST_REPLY:
                raise _Stopped(self._error(Problem.MALFORMED, "sent a reply of over 4 MiB"))
            yield chunk

    def _refusal(self, response: httpx2.Response, body: bytes) -> LlmError:
        """A redirect is one too, as following it would take the key along."""
        status, message, wait = response.status_code, "", _retry_after(response.headers)
        with suppress(*_MISREADINGS):
            error = json.loads(body)["error"]
            message = f": {error if isinstance(error, str) else error['message']}"
            delays = (each["retryDelay"] for each in error["details"] if "retryDelay" in each)
            wait = wait or float(next(delays, "0").removesuffix("s"))  # Gemini sends no header
        problem = {
            401: Problem.UNAUTHORISED,
            403: Problem.UNAUTHORISED,
            429: Problem.RATE_LIMITED,
        }.get(status, Problem.SERVER_ERROR if status >= 500 else Problem.REJECTED)
        reason = self.redacted(f"{self.endpoint.address} answered {status}{message}")
        return LlmError(problem, reason, wait if isfinite(wait) and wait > 0 else 0.0, status)

    def _late(self) -> _Stopped:
        return _Stopped(LlmError(Problem.TIMED_OUT, f"no reply came in {duration(self._seconds)}"))

    def _error(self, problem: Problem, what: str) -> LlmError:
        return LlmError(problem, self.redacted(f"{self.endpoint.address} {what}"))


def _proxy_for(url: httpx2.URL) -> str | None:
    """Only HTTPS goes through one, as a proxy could read the key and text of anything else."""
    if url.scheme != "https" or _is_this_machine(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    proxies = getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return (address := ip_address(host)).is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _retry_after(headers: httpx2.Headers) -> float:
    """It is given in seconds, or as a date by the server's clock."""
    with suppress(ValueError):
        return float(headers.get("retry-after", 0))
    with suppress(ValueError):
        sent = parsedate_to_datetime(headers["date"]).timestamp() if "date" in headers else None
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - (sent or time.time())
    return 0.0
