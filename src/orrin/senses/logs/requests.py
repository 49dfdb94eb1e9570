"""The web request that a line of an access log tells of."""

import re
from typing import NamedTuple

_METHOD = r"(?P<method>GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)"
_PATH = r'(?P<path>(?:/|https?://)[^\s"]{0,2000}+)'
_STATUS = r"(?P<status>[1-5]\d\d)(?![\w.]| ?[mµu]?s\b| bytes(?!=))"
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        # Apache, nginx, Envoy, uvicorn, Django and morgan
        rf'\b{_METHOD} {_PATH}(?: HTTP/[\d.]+)?"?(?: -| ->| =>| status:)? {_STATUS}',
        rf'\| {_STATUS} +\|[^"]{{0,100}}\| +{_METHOD} +"?{_PATH}',  # Gin
        rf'(?:[-+]?\d+/){{4}}\+?\d+ {_STATUS} [^"]{{0,300}}"{_METHOD} {_PATH}',  # HAProxy
        rf'\bmethod="?{_METHOD}"? .{{0,300}}?\b(?:path|ur[il])="?{_PATH}'
        rf".{{0,500}}?\bstatus(?:_code)?={_STATUS}",
    )
]
_ANY_METHOD = re.compile(_METHOD)


class Request(NamedTuple):
    method: str
    path: str
    status: int


def request_in(line: str) -> Request | None:
    """
    >>> request_in('INFO: 127.0.0.1:5000 - "GET /cart?id=7 HTTP/1.1" 500 Internal Server Error')
    Request(method='GET', path='/cart?id=7', status=500)
    """
    if _ANY_METHOD.search(line):
        for layout in _LAYOUTS:
            if found := layout.search(line):
                return Request(found["method"], found["path"], int(found["status"]))
    return None
