"""HTTP requests to a URL that the user gave. No error or log quotes it."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from orrin.base.errors import InputError
from orrin.delivery.errors import DeliveryError, RateLimitError, error_for

if TYPE_CHECKING:
    from httpx2 import Client, Response

TIMEOUT = 15.0
_USUAL_PAUSE = 5.0
"""ntfy names no time with its 429, and by default allows one more request in this many seconds."""

_LONGEST_PAUSE = 900.0


def is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def host_of(url: str) -> str:
    """With any port.

    >>> host_of("https://ada:secret@Example.org:8443/hook?key=secret")
    'example.org:8443'
    """
    try:
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2].lower()
        if parts.hostname and parts.port != 0 and re.fullmatch(r"[\w.:\[\]-]+", host):
            return host
    except ValueError:
        pass
    raise InputError("that URL has no valid host and port")


@contextmanager
def request(method: str, url: str, **options: Any) -> Iterator["Response"]:
    """The body is left unread, so it may be of any length."""
    import httpx2

    try:
        with _client().stream(method, url, **options) as response:
            yield response
    except httpx2.TimeoutException:
        raise DeliveryError("the service did not answer in time") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        is_distrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        why = "has a certificate that is not trusted" if is_distrusted else "cannot be reached"
        raise DeliveryError(f"the service {why}") from None


def check(response: "Response") -> None:
    if response.status_code == 429:
        asked = response.headers.get("Retry-After", "")
        seconds = float(asked) if asked.isdecimal() else _USUAL_PAUSE
        raise RateLimitError(min(max(seconds, 1.0), _LONGEST_PAUSE))
    if not response.is_success:
        raise error_for(response.status_code)


def call(method: str, url: str, **options: Any) -> None:
    with request(method, url, **options) as response:
        check(response)


@cache
def _client() -> "Client":
    import httpx2

    logging.getLogger("httpx2").setLevel(logging.WARNING)  # below that it quotes URLs
    try:
        return httpx2.Client(timeout=TIMEOUT, headers={"User-Agent": "Orrin"})
    except (ValueError, ImportError, OSError, httpx2.InvalidURL):
        raise DeliveryError("HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE cannot be used") from None
