"""JSON lines, turned into the plain lines that they stand for."""

import json
import re
from typing import Any

from orrin.perception.logs.levels import NAMED

_TIME = ("time", "timestamp", "ts", "t", "asctime", "datetime", "date")
_LEVEL = ("level", "severity", "levelname", "level_name", "log.level", "lvl", "l", "s")
_SOURCE = ("logger", "logger_name", "name", "component", "service")
_MESSAGE = ("msg", "message", "event", "log", "mt", "m")
_CAUSE = ("error", "err", "exception", "exc_info", "reason")
_LETTERS = {"D": "debug", "I": "info", "W": "warning", "E": "error", "F": "fatal"}
_THROWN = re.compile(r"^[\w.$]*(?:Error|Exception)\b.*", re.MULTILINE)


def plain(line: str) -> tuple[str, str] | None:
    """The stamp, and the rest of the line. None if it is no JSON object.

    >>> plain('{"ts": 1803891600.5, "level": 50, "msg": "no room", "err": {"message": "EIO"}}')
    ('1803891600.5', 'ERROR no room: EIO')
    """
    try:
        fields = {key.lower().lstrip("@"): value for key, value in json.loads(line).items()}
    except (ValueError, RecursionError):
        return None
    said = [text for keys in (_MESSAGE, _CAUSE) if (text := _summary(_first(fields, keys)))]
    level, source = _level(fields), _first(fields, _SOURCE)
    if not said:
        said = [" ".join(f"{k}={json.dumps(v)}" for k, v in fields.items() if k not in _TIME)]
    tag = f"[{source}]" if level and isinstance(source, str) else ""
    time = _first(fields, _TIME) or ""
    stamp = time.get("$date", "") if isinstance(time, dict) else time
    return str(stamp), " ".join(filter(None, (level.upper(), tag, ": ".join(said))))


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    for key in keys:
        if value := fields.get(key):
            return value
    return None


def _level(fields: dict[str, Any]) -> str:
    level, status = _first(fields, _LEVEL), str(fields.get("status", ""))
    if isinstance(level, int) and level < 10:  # syslog's scale
        return "error" if level <= 3 else "warning" if level == 4 else "info"
    if isinstance(level, int) and level < 100:  # the scale of pino and bunyan
        return "error" if level >= 50 else "warning" if level >= 40 else "info"
    name = _LETTERS.get(str(level), str(fields.get("level_name", level)).lower())
    return name if name in NAMED else "error" if re.fullmatch(r"5\d\d", status) else ""


def _summary(value: Any) -> str:
    """A stack trace is summed up by its last exception."""
    if isinstance(value, dict):
        return ": ".join(str(value[key]) for key in ("type", "message") if value.get(key))
    first, _, rest = str(value or "").strip().partition("\n")
    thrown = _THROWN.findall(rest)[-1:]
    return ": ".join(thrown if thrown and first.startswith("Traceback") else [first, *thrown])
