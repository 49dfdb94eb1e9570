"""JSON records, turned into the plain lines that they stand for."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import from_json

from orrin.senses.logs import timestamps
from orrin.senses.logs.levels import BY_PRIORITY, LETTERED, NAMED, Level
from orrin.senses.logs.requests import seconds_in

# A field is known by the letters of its path: `log.level`, `log_level` and `LogLevel` are one.
_TIME = ("time", "timestamp", "ts", "t", "tdate", "asctime", "datetime", "date")
_LEVEL = ("levelname", "level", "severity", "loglevel", "lvl", "l", "s")
_NUMBERED = ("levelno", *_LEVEL[:5])
_SOURCE = ("logger", "loggername", "loglogger", "category", "name", "component", "service")
_MESSAGE = ("msg", "message", "event", "log", "mt", "m", "body")
_CAUSE = ("error", "err", "exception", "excinfo", "x", "reason", "stacktrace", "stack")

# These find the field where none has one of the usual names.
_LIKE_TIME = re.compile(r"time|start|epoch|at$")
_LIKE_LEVEL = re.compile(r"[a-z]*(?:level|severity)(?:name|text|label)?")
_LIKE_MESSAGE = re.compile(r"[a-z]*(?:message|msg|template|payload)")
_LIKE_STATUS = re.compile(r"[a-z]*(?:status|statuscode|responsecode)")
_LIKE_METHOD = re.compile(r"[a-z]*(?:method|verb)|request")
_LIKE_PATH = re.compile(r"[a-z]*(?:uri|url|path|urloriginal)")
_LIKE_DURATION = re.compile(
    r"[a-z]*?(?P<name>duration|latency|elapsed|took|(?:request|response)time)(?:in)?(?P<unit>[a-z]*)"
)
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "usec", "micros", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nanos", "nanoseconds"), 1e-9),
}

_TELLING = re.compile(
    r"""(?i)"(?:[^"]{0,40}(?:level|lvl|severity|status|code)[^"]{0,40}|[ls]|no)"\s*:\s*"?\d+."""
)

_DEEPEST = 3
_MOST_FIELDS = 300
_THROWN = re.compile(r"^[\w.$]*(?:Error|Exception)\b.*", re.MULTILINE)


class Plain(NamedTuple):
    timestamp: str
    text: str
    status: str
    """Of the web request that it tells of, if any."""
    seconds: float | None


def plain(line: str) -> Plain | None:
    """None if it is no JSON object. One that was cut short is read as far as it goes.

    >>> plain('{"ts": 1803891600.5, "level": 50, "msg": "no room", "err": {"message": "EIO"}}')[:2]
    ('1803891600.5', 'ERROR no room: EIO')
    """
    try:
        parsed = from_json(line.encode(errors="replace"), allow_partial="trailing-strings")
    except ValueError:
        return None
    if not (isinstance(parsed, dict) and parsed):
        return None
    fields = Fields(parsed)
    level, (request, status) = fields.level(), fields.request()
    if status and not NAMED.get(level, Level.INFO).is_trouble:
        level = "error" if status >= "500" else level or "info"
    said = list(filter(None, (fields.message(), request, _summary(fields.first(*_CAUSE)))))
    if not said:
        said = [" ".join(f"{k}={json.dumps(v)}" for k, v in parsed.items() if _key(k) not in _TIME)]
    source = fields.first(*_SOURCE)
    tag = f"[{source}]" if level and isinstance(source, str) else ""
    text = " ".join(filter(None, (level.upper(), tag, ": ".join(said))))
    return Plain(fields.timestamp(), text, status, fields.seconds() if status else None)


def telling_fields(line: str) -> list[str]:
    """As they are written, all those whose number may be its level or its status.

    >>> telling_fields('{"level":30,"pid":7,"res":{"statusCode":200}}')
    ['"level":30,', '"statusCode":200}']
    """
    return _TELLING.findall(line)


def one_line(text: str) -> str:
    """Several lines as one. A stack trace is summed up by its last exception."""
    return _summary(text) if _THROWN.search(text, 1) else " ".join(text.split())


class Fields:
    """A record's values, the nested ones too, outermost first."""

    def __init__(self, record: dict[str, Any]) -> None:
        self._values: dict[str, Any] = {}
        layer = [("", record)]
        for _ in range(_DEEPEST):
            inner = [(at + _key(k), v) for at, each in layer for k, v in each.items()]
            for path, value in inner[:_MOST_FIELDS]:
                self._values.setdefault(path, value)
            layer = [(path, value) for path, value in inner if isinstance(value, dict)]
        self._paths = tuple(self._values)
        self._outermost = set(map(_key, record))

    def first(self, *names: str) -> Any:
        return next(filter(None, map(self._values.get, names)), None)

    def timestamp(self) -> str:
        values = (str(value) for value in self._values_of(_TIME, _LIKE_TIME.search))
        return next((text for text in values if timestamps.find(text)), "")

    def message(self) -> str:
        texts = self._values_of(_MESSAGE, _is_message)
        return next(filter(None, (_summary(each) for each in texts if isinstance(each, str))), "")

    def level(self) -> str:
        """One of `NAMED`, or nothing."""
        alike = filter(self._is_about_itself, _among(self._paths, (), _LIKE_LEVEL.fullmatch))
        for path in (*_among(self._paths, _LEVEL), *alike):
            value = str(self._values[path])
            if name := value.lower() if value.lower() in NAMED else LETTERED.get(value):
                return name
        numbers = ((path, str(self._values[path])) for path in _among(self._paths, _NUMBERED))
        found = next(((p, int(n)) for p, n in numbers if re.fullmatch(r"[0-9]{1,3}", n)), None)
        return self._numbered(*found) if found else ""

    def request(self) -> tuple[str, str]:
        """A web request in words, and its status. A status alone counts in a record of no level."""
        codes = map(str, self._values_of(("status",), _LIKE_STATUS.fullmatch))
        if not (status := next((c for c in codes if re.fullmatch(r"[1-5]\d\d", c)), "")):
            return "", ""
        method, path = (
            next((v for v in self._values_of((), like.fullmatch) if isinstance(v, str)), "")
            for like in (_LIKE_METHOD, _LIKE_PATH)
        )
        if not (method or path) and self.level():
            return "", ""
        return " ".join(filter(None, (method, "" if path in method else path, status))), status

    def seconds(self) -> float | None:
        """With no unit: nginx and Caddy give seconds, pino milliseconds, Traefik nanoseconds."""
        for path in _among(self._paths, (), _LIKE_DURATION.fullmatch):
            found, value = _LIKE_DURATION.fullmatch(path), self._values[path]
            if not found or found["unit"] not in ("", *_UNITS):
                continue
            if not re.fullmatch(r"\d{1,15}(?:\.\d+)?(?:e-\d+)?", text := str(value)):
                return seconds_in(text[:30])
            if found["name"] in ("duration", "latency"):
                usual = 1e-9 if isinstance(value, int) else 1.0
            else:
                usual = 1.0 if found["name"] == "requesttime" else 1e-3
            return max(float(text) * _UNITS.get(found["unit"], usual), 1e-4)
        return None

    def _values_of(self, names: tuple[str, ...], is_like: Callable[[str], object]) -> Iterator[Any]:
        for path in _among(self._paths, names, is_like):
            if (value := self._values[path]) and not isinstance(value, (dict, list)):
                yield value

    def _is_about_itself(self, path: str) -> bool:
        """A nested level may be some setting's, as in `{"config": {"level": "error"}}`."""
        return path in self._outermost or path.startswith(("log", "record", "level"))

    def _numbered(self, path: str, number: int) -> Level:
        if number >= 100:  # Monolog
            return _on_scale(number, warning=300, error=400, fatal=500, emergency=600)
        if path == "levelno":  # Python
            return _on_scale(number, warning=30, error=40, fatal=50)
        if number >= 10:  # pino and bunyan
            return _on_scale(number, warning=40, error=50, fatal=60)
        if path == "loglevel":  # .NET
            return _on_scale(number, warning=3, error=4, fatal=5)
        if self._outermost & {"reqid", "remoteaddr"}:  # Nextcloud
            return _on_scale(number, warning=2, error=3, fatal=4)
        return BY_PRIORITY[min(number, 7)]


def _on_scale(number: int, **starts: int) -> Level:
    reached = [Level(name) for name, start in starts.items() if number >= start]
    return reached[-1] if reached else Level.INFO


@lru_cache(maxsize=500)
def _among(
    paths: tuple[str, ...], names: tuple[str, ...], is_like: Callable[[str], object] | None = None
) -> tuple[str, ...]:
    """Those that are named, and then those that are alike. A log's records have few layouts."""
    return (
        *(name for name in names if name in paths),
        *(filter(is_like, paths) if is_like else ()),
    )


@lru_cache(maxsize=2000)
def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _is_message(path: str) -> bool:
    return bool(_LIKE_MESSAGE.fullmatch(path)) and not path.startswith(("err", "exc"))


def _summary(value: Any) -> str:
    if isinstance(value, dict):
        named = Fields(value)
        parts = named.first("type", "exception", "exceptionclass"), named.first("message")
        return ": ".join(_summary(str(part)) for part in parts if part)
    first, _, rest = str(value or "").strip().partition("\n")
    thrown = _THROWN.findall(rest)[-1:]
    return ": ".join(thrown if thrown and first.startswith("Traceback") else [first, *thrown])
