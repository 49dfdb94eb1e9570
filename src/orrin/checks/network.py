"""One try of an address or a port. Nothing is asked for but what the user named."""

import socket
import ssl
import time
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from importlib.metadata import version

import httpx2

from orrin.base.text.display import duration, shorten
from orrin.checks.metrics import samples_in
from orrin.checks.model import Check, Result
from orrin.checks.types import Kind

LARGEST_PAGE, LARGEST_METRICS = 1 << 20, 4 << 20
_MOST_REDIRECTS = 5


def try_port(check: Check) -> Result:
    began = time.monotonic()
    try:
        socket.create_connection(check.address, check.within).close()
    except (OSError, UnicodeError) as error:
        return _failure(error, check)
    return Result("it accepts connections", seconds=time.monotonic() - began)


def try_address(check: Check) -> Result:
    """A redirect is followed only on the same host, and to its own port or to https."""
    began = time.monotonic()
    try:
        with httpx2.HTTPTransport(verify=_tls(check.any_certificate)) as transport:
            url = httpx2.URL(check.target)
            for _ in range(_MOST_REDIRECTS + 1):
                response = transport.handle_request(_request(url, check))
                if check.status == response.status_code or not (onward := _next(url, response)):
                    return _judged(response, check, began)
                response.close()
                url = onward
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        return _failure(error, check)
    return Result("it redirects without end", fault="redirects")


def timed_out(check: Check) -> Result:
    return Result(f"no answer in {duration(check.within)}", fault="timeout")


def _request(url: httpx2.URL, check: Check) -> httpx2.Request:
    """Uncompressed, so that the cap on its size is one on memory too."""
    headers = {"user-agent": _agent(), "accept": "*/*", "accept-encoding": "identity"}
    timeout = httpx2.Timeout(check.within).as_dict()
    return httpx2.Request("GET", url, headers=headers, extensions={"timeout": timeout})


def _next(url: httpx2.URL, response: httpx2.Response) -> httpx2.URL | None:
    if not response.has_redirect_location:
        return None
    to = url.join(response.headers["location"])
    is_same = (to.scheme, to.port) in ((url.scheme, url.port), ("https", None))
    return to if to.host == url.host and is_same else None


def _judged(response: httpx2.Response, check: Check, began: float) -> Result:
    status, certificate = response.status_code, _certificate(response)
    said = f"{status} {HTTPStatus(status).phrase}" if status in list(HTTPStatus) else str(status)
    if status != check.status if check.status else status >= 400:
        expected = f", not {check.status}" * bool(check.status)
        return Result(f"it answers {said}{expected}", fault=str(status), certificate=certificate)
    is_metrics = check.kind is Kind.METRICS
    most = LARGEST_METRICS if is_metrics else LARGEST_PAGE * bool(check.text)
    body = b"".join(_pieces(response, most, began + check.within))
    seconds = time.monotonic() - began
    if is_metrics:
        try:
            samples = samples_in(body.decode(errors="replace"), is_whole=len(body) < most)
        except ValueError as error:
            return Result(f"its metrics cannot be read: {error}", fault="metrics")
        return Result(f"{len(samples):,} series", "", seconds, False, certificate, samples)
    page = httpx2.Response(
        200, headers={"content-type": response.headers.get("content-type", "")}, content=body
    )
    if _plain(check.text) not in _plain(page.text):
        return Result(f"its answer lacks “{check.text}”", fault="text", certificate=certificate)
    return Result(said, seconds=seconds, certificate=certificate)


def _pieces(response: httpx2.Response, most: int, deadline: float) -> Iterator[bytes]:
    for piece in response.iter_raw() if most else ():
        if time.monotonic() > deadline:
            raise TimeoutError
        yield piece[:most]
        if (most := most - len(piece)) <= 0:
            return


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _certificate(response: httpx2.Response) -> tuple[float, float] | None:
    connection = response.extensions["network_stream"].get_extra_info("ssl_object")
    if not (found := connection and connection.getpeercert()):
        return None
    return ssl.cert_time_to_seconds(found["notBefore"]), ssl.cert_time_to_seconds(found["notAfter"])


def _failure(error: BaseException, check: Check) -> Result:
    """The library wraps the system's own error, which says it best."""
    while not isinstance(error, OSError) and (inner := error.__cause__ or error.__context__):
        error = inner
    match error:
        case TimeoutError() | httpx2.TimeoutException():
            return timed_out(check)
        case ConnectionRefusedError():
            return Result("the connection is refused", fault="refused")
        case ssl.SSLCertVerificationError():
            return Result(f"its certificate is refused: {error.verify_message}", "certificate")
        case socket.gaierror():
            return Result("its name cannot be found", fault="name")
        case OSError(strerror=str(reason)):
            return Result(shorten(reason), fault="connection")
    return Result(f"the exchange broke off: {shorten(str(error), 100)}", fault="connection")


@cache
def _tls(any_certificate: bool) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if any_certificate:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


@cache
def _agent() -> str:
    return f"Orrin/{version('orrin')}"
