"""Which service a log belongs to, as far as its path tells."""

import re
from functools import lru_cache

from orrin.values import origins

FAILING = "incident.failed"
"""The kind of percept that says that a service's requests are failing."""

Service = frozenset[str]

_WORD = re.compile(r"[^\W\d_]+")
_OF_ANY_SERVICE = frozenset(
    re.findall(
        r"\w+",
        """log logs txt json jsonl var srv opt www access error errors err out stdout stderr ssl
        slow main app server proxy worker db database nginx apache httpd caddy haproxy traefik
        gunicorn uvicorn uwsgi php fpm postgres postgresql mysql mariadb redis""",
    )
)
"""These name a log's role or a layer, and not what it serves."""


@lru_cache(maxsize=1024)
def service_of(origin: str) -> Service:
    """
    >>> service_of("log:/var/log/nginx/shop.access.log") == service_of("log:/srv/shop/app.log")
    True
    """
    return frozenset(_WORD.findall(origins.place(origin).lower())) - _OF_ANY_SERVICE


def are_apart(one: Service, other: Service) -> bool:
    """Each has a name that the other lacks. A log with none may be any service's."""
    return bool(one - other and other - one)
