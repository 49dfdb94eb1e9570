"""The HTTP client that every SDK is given, for one attempt.

The SDKs take addresses, proxies, headers and other keys from variables of their own. Whatever they
pick up, a request leaves only for the chosen address, with only the headers named here.
"""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import isfinite
from typing import TypeVar

import httpx2

from orrin.llm.endpoints import Endpoint
from orrin.llm.results import LlmError, Problem
from orrin.text.display import duration, printable, shorten
from orrin.text.secrets import MASK, mask_secrets
from orrin.values.llm import Provider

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
        self._transport = httpx2.HTTPTransport(trust_env=False)
        self.client = httpx2.Client(transport=self, trust_env=False)

    def carry(self, work: Callable[["Wire"], T]) -> T | LlmError:
        try:
            return work(self)
        except _Stopped as stopped:
            return stopped.error
        except _MISREADINGS:
            return self._error(Problem.MALFORMED, "replied in a form that cannot be read")
        finally:
            self._transport.close()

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
            return self._exchange(request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise _Stopped(self._error(Problem.UNREACHABLE, f"is out of reach: {error}")) from None
        except httpx2.TimeoutException:
            raise self._late() from None
        except httpx2.RequestError as error:
            raise _Stopped(self._error(Problem.INTERRUPTED, f"broke off: {error}")) from None

    def _exchange(self, request: httpx2.Request) -> httpx2.Response:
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
        response = self._transport.handle_request(outgoing)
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


def _retry_after(headers: httpx2.Headers) -> float:
    """It is given in seconds, or as a date by the server's clock."""
    with suppress(ValueError):
        return float(headers.get("retry-after", 0))
    with suppress(ValueError):
        sent = parsedate_to_datetime(headers["date"]).timestamp() if "date" in headers else None
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - (sent or time.time())
    return 0.0
