"""An order into a check: its kind inferred, and its target and times made sure of."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import urlsplit, urlunsplit

from cronsim import CronSim, CronSimError

from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.base.errors import InputError
from orrin.base.text.display import duration, printable, shorten
from orrin.base.text.durations import read_duration
from orrin.base.text.secrets import mask_secrets
from orrin.checks import rates
from orrin.checks.model import Check
from orrin.checks.types import CheckOrder, Kind

LONGEST = 500
SHORTEST_PAUSE, LONGEST_REPLY, LONGEST_SPAN = 1.0, 2 * MINUTE, 400 * DAY

_EVERY = {Kind.METRICS: MINUTE, Kind.FRESH: 5 * MINUTE, Kind.RATE: MINUTE, Kind.JOB: 0.0}
_WITHIN = {Kind.FRESH: 26 * HOUR, Kind.JOB: 0.0}
_SERVICE_EVERY, _SERVICE_WITHIN = 30.0, 10.0

_UNIT = re.compile(r"\w[\w:.@\\-]*\.(?:service|socket|timer|mount|target|path|scope)")
_PORT = re.compile(r"(?i)(?:tcp://|port )?(?:(?P<host>[\w.-]+|\[[\da-f:]+\])?:)?(?P<port>\d+)/?")
_SITE = re.compile(r"(?i)(?:[a-z\d-]+\.)+(?!(?:py|js|sh|rb|pl|jar|exe|php)\b)[a-z]{2,}(?:/\S*)?")
_WITH_PATH = re.compile(r"(?i)[\w.-]+:\d+/\S+|(?:localhost|[\d.]{7,15})(?:/\S*)?")
_PLAIN_NAME = re.compile(r"\w[\w .@+-]{0,63}")


def check_of(order: CheckOrder, now: float, logs: Sequence[str]) -> Check:
    typed = (order.target, order.name, order.text, order.every, order.within)
    if any(len(each) > LONGEST or printable(each) != each or "\n" in each for each in typed):
        raise InputError(f"each part of a check is one line, of {LONGEST} characters at most")
    if any(mask_secrets(each) != each for each in typed):
        raise InputError("that holds a password or a token, and Orrin stores none")
    if not (target := order.target.strip()):
        raise InputError("say what to check: an address, a port, a process, a unit or a path")
    kind = order.kind or kind_of(target)
    target = _tidied(target, kind)
    if kind is not Kind.HTTP and (order.status or order.text):
        raise InputError("only a check of an http or https address has a status or a text")
    if order.status and not 100 <= order.status <= 599:
        raise InputError(f"{order.status} is no HTTP status")
    if order.name.strip().isdigit():
        raise InputError("a check's name cannot be a number, which would be taken for its id")
    check = Check(
        name=order.name.strip() or _name_of(target, kind),
        kind=kind,
        target=target,
        created=now,
        every=_EVERY.get(kind, _SERVICE_EVERY),
        within=_WITHIN.get(kind, _SERVICE_WITHIN),
        status=order.status,
        text=order.text,
        any_certificate=order.any_certificate,
    )
    if kind is Kind.RATE:
        rate, window = rates.read(target, logs)
        return replace(check, rate=rate, within=window)
    return retimed(check, order.every, order.within)


def retimed(check: Check, every: str, within: str) -> Check:
    if check.kind is Kind.JOB and re.fullmatch(r"[\d*]\S*(?: +\S+){4}", every.strip()):
        try:
            next(CronSim(every, datetime.now(UTC)))
        except (CronSimError, StopIteration) as error:
            raise InputError(f"“{every}” is no cron schedule: {error}") from None
        check = replace(check, cron=every.strip(), every=0.0)
    elif every:
        check = replace(check, every=_span(every, LONGEST_SPAN), cron="")
    if within:
        longest = LONGEST_REPLY if check.kind.is_service else LONGEST_SPAN
        check = replace(check, within=_span(within, longest))
    if check.kind is Kind.FRESH and not every:
        check = replace(check, every=min(check.every, max(check.within / 10, SHORTEST_PAUSE)))
    return check


def kind_of(target: str) -> Kind:
    """
    >>> [kind_of(t).value for t in ("example.org", ":5432", "nginx", "a.service", "/srv/*.gz")]
    ['http', 'port', 'process', 'unit', 'fresh']
    """
    if _PORT.fullmatch(target):
        return Kind.PORT
    if _UNIT.fullmatch(target):
        return Kind.UNIT
    if "://" in target or _SITE.fullmatch(target) or _WITH_PATH.fullmatch(target):
        return Kind.METRICS if target.rstrip("/").endswith("/metrics") else Kind.HTTP
    if target.startswith(("/", "~")):
        return Kind.FRESH
    return Kind.RATE if rates.find(target) or target.count(" ") > 1 else Kind.PROCESS


def _tidied(target: str, kind: Kind) -> str:
    match kind:
        case Kind.HTTP | Kind.METRICS:
            return _url(target)
        case Kind.PORT if (found := _PORT.fullmatch(target)) and 0 < int(found["port"]) < 65536:
            return f"{(found['host'] or 'localhost').lower()}:{int(found['port'])}"
        case Kind.UNIT if _UNIT.fullmatch(unit := target + ".service" * ("." not in target)):
            return unit
        case Kind.FRESH if os.path.isabs(path := os.path.expanduser(target)):
            return os.path.normpath(path)
        case Kind.PROCESS | Kind.JOB if _PLAIN_NAME.fullmatch(target) and not target.isdigit():
            return target
        case Kind.RATE:
            return target
    wanted = {Kind.PORT: "port, such as localhost:5432", Kind.FRESH: "full path"}
    raise InputError(f"“{shorten(target, 80)}” is no {wanted.get(kind, f'name of a {kind}')}")


def _url(target: str) -> str:
    if "://" not in target:
        target = f"{'http' if _WITH_PATH.fullmatch(target) else 'https'}://{target}"
    with suppress(ValueError):
        parts = urlsplit(target)
        is_plain = parts.hostname and parts.port != 0 and " " not in parts.netloc
        if parts.scheme in ("http", "https") and is_plain and not parts.username:
            path = "" if parts.path == "/" and not parts.query else parts.path
            return urlunsplit((parts.scheme, parts.netloc.lower(), path, parts.query, ""))
    raise InputError(f"“{shorten(target, 80)}” is no http or https address")


def _name_of(target: str, kind: Kind) -> str:
    return target.partition("://")[2] if kind in (Kind.HTTP, Kind.METRICS) else target


def _span(text: str, longest: float) -> float:
    seconds = float(text) if text.strip().isdigit() else read_duration(text)
    if not SHORTEST_PAUSE <= seconds <= longest:
        raise InputError(f"“{text}” is not between a second and {duration(longest)}")
    return seconds
