"""A daily span in which channels stay silent."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time

from orrin.base.errors import InputError

_TIME = r"(\d\d?)(?:[:.](\d\d))?\s*([ap]m)?"
_SPAN = re.compile(rf"{_TIME}\s*(?:-|\u2013|to)\s*{_TIME}")


@dataclass(frozen=True, slots=True)
class QuietHours:
    """
    >>> print(QuietHours.parse("10pm to 7:30"))
    22:00-07:30
    """

    start: time
    end: time

    @staticmethod
    def parse(text: str) -> "QuietHours":
        if match := _SPAN.fullmatch(text.strip().lower()):
            with suppress(ValueError):
                span = QuietHours(_time(*match.groups()[:3]), _time(*match.groups()[3:]))
                # "10-7" and "1-3pm" start at an hour that could be either of two.
                is_bare = not match[3] and match[1][0] != "0" and span.start.hour <= 12
                if not (is_bare and (span.end < span.start or match[6] == "pm")):
                    return span
        raise InputError("give quiet hours like 22:00-07:00, or `off`")

    def __contains__(self, moment: datetime) -> bool:
        now = moment.time()
        if self.start <= self.end:
            return self.start <= now < self.end
        return now >= self.start or now < self.end

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"


def _time(hour: str, minute: str, half: str) -> time:
    number = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
    return time(0 if number == 24 else number, int(minute or 0))
