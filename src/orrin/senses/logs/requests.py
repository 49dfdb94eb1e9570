"""The web request that a line tells of, and how long its work took."""

import re
from dataclasses import dataclass
from functools import lru_cache

from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets


def _any_word(words: str) -> str:
    """A pattern that opens with letters is found far sooner than one that opens with a border."""
    return "|".join(rf"{word}\b(?<!\w{word})" for word in words.split())


_METHOD = f"(?P<method>{_any_word('GET POST PUT PATCH DELETE HEAD OPTIONS')})"
_PATH = r'(?P<path>(?:/|https?://)[^\s"]{0,2000}+)'
_STATUS = r"(?P<status>[1-5]\d\d)(?![\w.]| ?[mµu]?s\b| bytes(?!=))"
_METHOD_FIRST = re.compile(
    rf'{_METHOD} {_PATH}(?: HTTP/[\d.]+)?"?(?: -| ->| =>| status:)? {_STATUS}'
)
"""Apache, nginx, Envoy, uvicorn, Django and morgan."""
_OTHER_LAYOUTS = [
    re.compile(layout)
    for layout in (
        rf'\| {_STATUS} +\|[^"]{{0,100}}\| +{_METHOD} +"?{_PATH}',  # Gin
        rf'(?:[-+]?\d+/){{4}}\+?\d+ {_STATUS} [^"]{{0,300}}"{_METHOD} {_PATH}',  # HAProxy
        rf'\bmethod="?{_METHOD}"? .{{0,300}}?\b(?:path|ur[il])="?{_PATH}'
        rf".{{0,500}}?\bstatus(?:_code)?={_STATUS}",
    )
]
_ANY_METHOD = re.compile(_METHOD)
_SECONDS = {"ms": 1e-3, "us": 1e-6, "µs": 1e-6}
_WITH_UNIT = re.compile(
    r"(\d(?<![\w.]\d)\d{0,8}+(?:\.\d++)?) ?(?P<unit>ms|[uµ]s|s|secs?|seconds)(?![\w/])"
)
_UNIT = re.compile(r"s(?:(?<=\ds)|(?<=\d[ muµ]s)|(?<=\d [muµ]s))")
"""Every unit has an s, which is far sooner found than each number is tried."""
_LONGEST_NUMBER = 40
_NAMED_TIME = re.compile(
    r"t(?:(?<=\brt)|(?:(?<=\brequest_t)|(?<=\bquery_t))ime)[=:] ?(\d{1,9}\.\d+)"
)
_LAST_FIELD = re.compile(r' (?<=["\d] )(\d{1,5}\.\d{3})(?: [\d.-]+)?$')
_WAIT = re.compile(_any_word("every next retry retrying sleep wait waiting timeout uptime ago"))
_ID = re.compile(r".*\d.*\d.*|\d+|.{25,}")
_ROUTE_DEPTH = 3

NOT_FOUND = "/(not found)"
"""Scanners ask for paths without end, so what is not there has one route."""


@dataclass(slots=True)
class Request:
    method: str
    path: str
    status: int

    @property
    def route(self) -> str:
        return NOT_FOUND if self.status == 404 else route_of(self.path)


def request_in(line: str) -> Request | None:
    """
    >>> request_in('INFO: 127.0.0.1:5000 - "GET /cart?id=7 HTTP/1.1" 500 Internal Server Error')
    Request(method='GET', path='/cart?id=7', status=500)
    """
    found = _METHOD_FIRST.search(line)
    if not found and _ANY_METHOD.search(line):
        found = next(filter(None, (layout.search(line) for layout in _OTHER_LAYOUTS)), None)
    return Request(found["method"], found["path"], int(found["status"])) if found else None


def seconds_in(line: str) -> float | None:
    """
    >>> [seconds_in(t) for t in ("duration: 1500.0 ms", '200 5 "-" "curl" 0.250', "retry in 5 s")]
    [1.5, 0.25, None]
    """
    line = line.lower()
    unit = _UNIT.search(line)
    found = _WITH_UNIT.search(line, unit.start() - _LONGEST_NUMBER) if unit else None
    named = _NAMED_TIME.search(line) if "rt" in line or "_time" in line else None
    for other in named, _LAST_FIELD.search(line, len(line) - _LONGEST_NUMBER):
        if other and (found is None or other.start() < found.start()):
            found = other
    if found is None or _WAIT.search(line, found.start() - 30, found.end() + 5):
        return None
    scale = _SECONDS.get(found["unit"], 1.0) if found.re is _WITH_UNIT else 1.0
    return max(float(found[1]) * scale, 1e-4)


def route_of(path: str) -> str:
    return _route(path.partition("?")[0])


@lru_cache(maxsize=2000)
def _route(path: str) -> str:
    """
    >>> _route("http://shop.example/api/v1/orders/7"), _route("/products/503")
    ('/api/v1/orders', '/products/:id')
    """
    segments = mask_secrets(re.sub(r"^\w+://[^/]*", "", path)).split("/")[1 : _ROUTE_DEPTH + 1]
    return printable("/" + "/".join(":id" if _ID.fullmatch(each) else each for each in segments))
